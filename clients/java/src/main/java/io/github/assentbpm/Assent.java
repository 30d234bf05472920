package io.github.assentbpm;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Calls an Assent server. It is safe for concurrent use. */
public final class Assent {
  private static final Duration TIMEOUT = Duration.ofSeconds(30);
  private static final int RECEIPTS_AT_ONCE = 100;

  private final HttpClient http;
  private final String server;
  private final String credential;

  /**
   * @param server its address, without {@code /api/v1}
   * @param credential an API key or, for receipts, a subscriber's token
   */
  public Assent(String server, String credential) {
    this(server, credential, HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).connectTimeout(TIMEOUT).build());
  }

  /** The same, through the caller's own client. */
  public Assent(String server, String credential, HttpClient http) {
    this.server = server.replaceFirst("/$", "");
    this.credential = credential;
    this.http = http;
  }

  /** Starts an instance. With an idempotency key, which may be null, a repeat gives the first answer. */
  public Instance start(Start start, String idempotencyKey) throws IOException {
    HttpRequest.Builder request = post("/instances", start);
    if (idempotencyKey != null) {
      request.header("Idempotency-Key", idempotencyKey);
    }
    return Json.MAPPER.readValue(send(request), Instance.class);
  }

  /** Finds the newest instance of a process that has a business key. */
  public Optional<Instance> find(String process, String businessKey) throws IOException {
    String query = "?process=" + URLEncoder.encode(process, UTF_8) + "&businessKey=" + URLEncoder.encode(businessKey, UTF_8);
    try {
      return Optional.of(Json.MAPPER.readValue(send(at("/instances/find" + query)), Instance.class));
    } catch (AssentException refusal) {
      if (refusal.kind().equals("not-found")) {
        return Optional.empty();
      }
      throw refusal;
    }
  }

  private record Cancellation(String process, String businessKey, String by, String comment) {}

  /** Cancels the live instance of a process that has a business key. The user and the comment may be null. */
  public Instance cancel(String process, String businessKey, String by, String comment) throws IOException {
    return Json.MAPPER.readValue(send(post("/instances/cancel", new Cancellation(process, businessKey, by, comment))), Instance.class);
  }

  /** A subscriber's word on an event. */
  public record Receipt(String event, String state, String error) {
    /** A success if the error is null. */
    public Receipt(String event, String error) {
      this(event, error == null ? "succeeded" : "failed", error == null ? null : error.substring(0, Math.min(error.length(), 2000)));
    }
  }

  /** Sends a subscriber's receipts. */
  public void receipts(List<Receipt> receipts) throws IOException {
    for (int first = 0; first < receipts.size(); first += RECEIPTS_AT_ONCE) {
      send(post("/receipts/batch", Map.of("receipts", receipts.subList(first, Math.min(first + RECEIPTS_AT_ONCE, receipts.size())))));
    }
  }

  /** A request of the workers' protocol. */
  byte[] acquire(String path, Object body) throws IOException {
    return send(post("", body).uri(URI.create(server + "/external-job-api/acquire/jobs" + path)));
  }

  HttpRequest.Builder at(String path) {
    return HttpRequest.newBuilder(URI.create(server + "/api/v1" + path)).timeout(TIMEOUT).header("Authorization", "Bearer " + credential);
  }

  HttpRequest.Builder post(String path, Object body) throws IOException {
    return at(path).header("Content-Type", "application/json").POST(HttpRequest.BodyPublishers.ofByteArray(Json.MAPPER.writeValueAsBytes(body)));
  }

  byte[] send(HttpRequest.Builder request) throws IOException {
    HttpResponse<byte[]> response;
    try {
      response = http.send(request.build(), HttpResponse.BodyHandlers.ofByteArray());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("interrupted while calling Assent");
    }
    int status = response.statusCode();
    if (status / 100 == 2) {
      return response.body();
    }
    if (!response.headers().firstValue("Content-Type").orElse("").startsWith("application/problem+json")) {
      throw new AssentException(status, "", "the server answered " + status);
    }
    JsonNode problem = Json.MAPPER.readTree(response.body());
    throw new AssentException(status, problem.path("kind").asText(), problem.path("detail").asText());
  }
}
