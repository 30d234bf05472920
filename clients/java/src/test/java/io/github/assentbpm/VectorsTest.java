package io.github.assentbpm;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.File;
import java.io.IOException;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The vectors that the Go listener is tested with. */
class VectorsTest {
  private final JsonNode vectors = Json.MAPPER.readTree(new File("../../listener/testdata/vectors.json"));

  VectorsTest() throws IOException {}

  private Listener listener(Service service) {
    return new Listener("hr", service.database, texts("processes"), texts("prefixes"), (transaction, event) -> {
      Service.write(transaction, "done");
      if (event.id().equals("fails")) {
        throw new IllegalStateException("it was told to fail");
      }
    });
  }

  private List<String> texts(String name) {
    return vectors.get(name).valueStream().map(JsonNode::asText).toList();
  }

  @Test
  void signatures() throws Exception {
    Clock clock = Clock.fixed(Instant.ofEpochSecond(vectors.get("now").asLong()), ZoneOffset.UTC);
    Webhook webhook = new Webhook(listener(new Service()), vectors.get("secret").asText(), clock);
    for (JsonNode call : vectors.get("signatures")) {
      Map<String, String> headers = Map.of(
          "webhook-id", vectors.get("id").asText(), "webhook-timestamp", call.get("timestamp").asText(), "webhook-signature", call.get("signature").asText());
      int status = webhook.receive(headers::get, vectors.get("body").asText().getBytes(UTF_8)).status();
      assertEquals(call.get("valid").asBoolean() ? 204 : 401, status, call.get("name").asText());
    }
  }

  @Test
  void pruning() throws Exception {
    Listener listener = listener(new Service());
    String process = texts("processes").get(0);
    byte[] done = Json.MAPPER.writeValueAsBytes(Map.of("id", "works", "data", Map.of("process", process, "root", "7", "sequence", 1)));
    byte[] failed = Json.MAPPER.writeValueAsBytes(Map.of("id", "fails", "data", Map.of("process", process, "root", "8", "sequence", 1)));
    assertEquals(Listener.Verdict.APPLIED, listener.apply(done, false).verdict());
    assertEquals(Listener.Verdict.FAILED, listener.apply(failed, false).verdict());
    assertEquals(0, listener.prune(Instant.now().minusSeconds(3600)));
    assertEquals(1, listener.prune(Instant.now().plusSeconds(3600)));
  }

  @Test
  void histories() throws Exception {
    for (JsonNode history : vectors.get("histories")) {
      Service service = new Service();
      int applied = 0;
      for (JsonNode event : history.get("events")) {
        byte[] json = Json.MAPPER.writeValueAsBytes(Map.of("id", event.has("fails") ? "fails" : "works", "data", event));
        Listener.Result result = listener(service).apply(json, event.has("inTurn"));
        String want = event.get("want").asText();
        String where = history.get("name") + ": " + event;
        applied += want.equals("applied") ? 1 : 0;
        assertEquals(want, result.verdict().name().toLowerCase(Locale.ROOT), where);
        assertEquals(List.of("failed", "held", "stale").contains(want), result.error() != null, where);
        assertEquals(applied, service.effects().size(), where);
      }
    }
  }
}
