FROM golang:1.26 AS build
ARG GOPROXY
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN go run ./internal/release -out /release "linux/$(go env GOARCH)" \
 && mkdir -p /image/opt/assent /image/tmp /data \
 && chmod 1777 /image/tmp \
 && tar -xzf /release/*.tar.gz --strip-components=1 -C /image/opt/assent

FROM scratch
COPY --from=build /image /
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build --chown=65532:65532 /data /data
USER 65532:65532
WORKDIR /data
VOLUME /data
ENV ASSENT_LISTEN=:8080 PATH=/opt/assent
EXPOSE 8080
ENTRYPOINT ["assent"]
CMD ["serve"]
