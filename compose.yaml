# Assent on PostgreSQL. Put POSTGRES_PASSWORD in .env beside this file, and run: docker compose up
services:
  assent:
    build:
      context: .
      args: [GOPROXY]
    env_file: .env # any ASSENT_ variable, such as ASSENT_PUBLIC_URL
    environment:
      ASSENT_DB: postgres://assent@postgres/assent
      PGPASSWORD: ${POSTGRES_PASSWORD:?put POSTGRES_PASSWORD in .env}
    ports:
      - 127.0.0.1:8080:8080 # it speaks plain HTTP, so others come through a TLS proxy
    depends_on:
      postgres:
        condition: service_healthy
    healthcheck:
      test: [CMD, assent, health]
      interval: 10s
      start_period: 1m
    stop_grace_period: 30s
    restart: unless-stopped

  postgres:
    image: postgres:15
    environment:
      POSTGRES_USER: assent
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?put POSTGRES_PASSWORD in .env}
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, assent]
      interval: 2s
      retries: 30
    volumes:
      - postgres:/var/lib/postgresql/data
    restart: unless-stopped

volumes:
  postgres:
