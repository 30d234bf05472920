package io.github.assentbpm;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.math.BigDecimal;
import java.net.InetSocketAddress;
import java.net.http.HttpRequest;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;

/** Against a real server and broker, which TestTheJavaLibrary in internal/callbacktest starts. */
@EnabledIfEnvironmentVariable(named = "ASSENT_TEST_SERVER", matches = ".+")
@Timeout(120)
class ServerTest {
  private final String server = System.getenv("ASSENT_TEST_SERVER");
  private final Assent assent = new Assent(server, System.getenv("ASSENT_TEST_KEY"));

  /** Deploys a process, and subscribes to it under the same name. */
  private JsonNode subscribe(String name, String transport, Map<String, String> settings) throws IOException {
    assent.send(assent.at("/deployments?name=p.yaml").POST(HttpRequest.BodyPublishers.ofString("process: " + name + "\nsteps: [{approve: boss, by: [bob]}]")));
    return Json.MAPPER.readTree(assent.send(assent.post("/subscribers", Map.of("name", name, "processes", List.of(name), "variables", List.of("*"), transport, settings))));
  }

  /** A listener that fails the first time that it is called. */
  private static Listener listener(String name, Service service) {
    AtomicBoolean failed = new AtomicBoolean();
    return new Listener(name, service.database, (transaction, event) -> {
      Event.Data data = event.data();
      Service.write(transaction, event.type() + " " + data.outcome() + " " + data.businessKey() + " " + data.references().get(0).id() + " " + data.variables());
      if (!failed.getAndSet(true)) {
        throw new IllegalStateException("not yet");
      }
    });
  }

  private void startFindAndCancel(String process, Service service) throws Exception {
    String key = "假 & 1+1";
    BigDecimal amount = new BigDecimal("9007199254740993.10");
    Start start = new Start(process, "ann", key, Map.of("amount", amount), List.of(new Reference("trip", "7")));
    assertTrue(assent.find(process, key).isEmpty());
    String id = assent.start(start, process).id();
    assertEquals(id, assent.start(start, process).id());
    assertEquals("duplicate", assertThrows(AssentException.class, () -> assent.start(start, null)).kind());
    assertEquals(amount, assent.find(process, key).orElseThrow().variables().get("amount"));
    assertEquals("cancelled", assent.cancel(process, key, "ann", null).outcome());

    while (Json.MAPPER.readTree(assent.send(assent.at("/events?state=succeeded&instance=" + id))).get("items").size() < 2) {
      Thread.sleep(100);
    }
    String rest = " " + key + " 7 {amount=" + amount + "}";
    assertEquals(List.of("assent.instance.started null" + rest, Event.ENDED + " cancelled" + rest), service.effects());
  }

  @Test
  void byWebhook() throws Exception {
    Service service = new Service();
    HttpServer web = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
    String secret = subscribe("hook", "webhook", Map.of("url", "http://127.0.0.1:" + web.getAddress().getPort())).at("/webhook/secret").asText();
    Webhook webhook = new Webhook(listener("hook", service), secret);
    web.createContext("/", call -> {
      Webhook.Answer answer = webhook.receive(call.getRequestHeaders()::getFirst, call.getRequestBody().readAllBytes());
      call.sendResponseHeaders(answer.status(), answer.text().isEmpty() ? -1 : 0);
      if (!answer.text().isEmpty()) {
        call.getResponseBody().write(answer.text().getBytes(UTF_8));
      }
      call.close();
    });
    web.start();
    try {
      startFindAndCancel("hook", service);
    } finally {
      web.stop(0);
    }
  }

  private static final String PAYMENT = """
      <definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL" xmlns:flowable="http://flowable.org/bpmn"><process id="payment">
        <startEvent id="start"/><sequenceFlow sourceRef="start" targetRef="pay"/>
        <serviceTask id="pay" flowable:delegateExpression="${pay}"><extensionElements>
          <flowable:field name="ledger" stringValue="AP"/><flowable:failedJobRetryTimeCycle>R1/PT1S</flowable:failedJobRetryTimeCycle>
        </extensionElements></serviceTask>
        <sequenceFlow sourceRef="pay" targetRef="paid"/><endEvent id="paid"/>
        <boundaryEvent id="broke" attachedToRef="pay"><errorEventDefinition errorRef="NO_FUNDS"/></boundaryEvent>
        <sequenceFlow sourceRef="broke" targetRef="unpaid"/><endEvent id="unpaid"/>
      </process></definitions>""";

  private JsonNode pay(String key) throws Exception {
    String id = assent.start(new Start("payment", "ann", key, Map.of("amount", new BigDecimal("9007199254740993.10"))), null).id();
    while (true) {
      JsonNode instance = Json.MAPPER.readTree(assent.send(assent.at("/instances/" + id)));
      if (!instance.get("status").asText().equals("running")) {
        return instance;
      }
      Thread.sleep(100);
    }
  }

  @Test
  void aWorker() throws Exception {
    assent.send(assent.at("/deployments").POST(HttpRequest.BodyPublishers.ofString(PAYMENT)));
    Thread thread;
    try (Worker worker = new Worker(assent, "pay", job -> switch (job.businessKey()) {
      case "broke" -> throw new Worker.BpmnError("NO_FUNDS");
      case "throws" -> throw new IllegalStateException("the bank is closed");
      case "unwritable" -> Map.of("result", new Object());
      case "refused" -> Map.of("x".repeat(200), 1);
      default -> Map.of("paid", job.variables().get("amount"), "ledger", job.fields().get("ledger"), "at", Instant.EPOCH);
    })) {
      thread = new Thread(worker);
      thread.start();
      assertEquals("paid", pay("good").get("endEvent").asText());
      Map<String, Object> variables = assent.find("payment", "good").orElseThrow().variables();
      assertEquals("9007199254740993.10 AP 1970-01-01T00:00:00Z", variables.get("paid") + " " + variables.get("ledger") + " " + variables.get("at"));
      assertEquals("unpaid", pay("broke").get("endEvent").asText());
      for (String key : List.of("throws", "unwritable", "refused")) {
        assertEquals("failed", pay(key).get("status").asText(), key);
      }
    }
    thread.join();
  }

  @Test
  void byKafka() throws Exception {
    Service service = new Service();
    Assent receipts = new Assent(server, subscribe("stream", "kafka", Map.of()).get("token").asText());
    Thread thread;
    try (KafkaEvents events = new KafkaEvents(listener("stream", service), receipts, Map.of("bootstrap.servers", System.getenv("ASSENT_TEST_BROKER")))) {
      thread = new Thread(events);
      thread.start();
      startFindAndCancel("stream", service);
    }
    thread.join();
  }
}
