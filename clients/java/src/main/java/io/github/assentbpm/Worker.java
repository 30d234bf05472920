package io.github.assentbpm;

import static java.lang.System.Logger.Level.WARNING;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Date;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Does the service tasks of one topic, one at a time and each at least once. Several workers may share a topic. */
public final class Worker implements Runnable, AutoCloseable {
  private static final System.Logger LOG = System.getLogger(Worker.class.getName());

  private final Assent assent;
  private final String topic;
  private final Duration lock;
  private final Handler handler;
  private final String id = UUID.randomUUID().toString();
  private final CountDownLatch closed = new CountDownLatch(1);

  /**
   * A service task that is to be done.
   *
   * @param id the same over all attempts
   * @param variables in which a decimal is a {@code BigDecimal}, and a time an {@code Instant}
   * @param fields the task's {@code flowable:field} values
   */
  public record Job(String id, String instance, String element, String businessKey, Map<String, Object> variables, Map<String, Object> fields) {}

  /** What a {@code JavaDelegate} did. */
  @FunctionalInterface
  public interface Handler {
    /** Returns the variables to set. If it throws anything but a {@link BpmnError}, the job is tried again, and at last is an incident. */
    Map<String, ?> handle(Job job) throws Exception;
  }

  /** Thrown by a handler, for an error event of the model to catch. */
  public static final class BpmnError extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** The code is also its message. */
    public BpmnError(String code) {
      super(code);
    }
  }

  private record Variable(String name, String type, Object value) {}

  private record Acquired(String id, String processInstanceId, String elementId, String businessKey, List<Variable> variables, Map<String, Object> fields) {}

  private record Report(String workerId, JsonNode variables, String errorCode, String errorMessage) {}

  /** A worker whose handler has five minutes. The client needs an API key. */
  public Worker(Assent assent, String topic, Handler handler) {
    this(assent, topic, Duration.ofMinutes(5), handler);
  }

  /** A job that is not done within the lock is given to another worker. */
  public Worker(Assent assent, String topic, Duration lock, Handler handler) {
    this.assent = assent;
    this.topic = topic;
    this.lock = lock;
    this.handler = handler;
  }

  /** Works until it is closed. With no job, or no server, it asks again each second. */
  @Override
  public void run() {
    try {
      for (boolean worked = true; !closed.await(worked ? 0 : 1, TimeUnit.SECONDS); ) {
        try {
          worked = takeOne();
        } catch (IOException e) {
          worked = false;
          LOG.log(WARNING, "the worker of " + topic + " could not take or finish a job: " + e);
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private boolean takeOne() throws IOException, InterruptedException {
    Instant until = Instant.now().plus(lock);
    byte[] answer = assent.acquire("", Map.of("topic", topic, "workerId", id, "lockDuration", lock.toString()));
    Acquired[] jobs = Json.MAPPER.readValue(answer, Acquired[].class);
    for (Acquired job : jobs) {
      String verb = "complete";
      Report report;
      try {
        report = new Report(id, written(handler.handle(read(job))), null, null);
      } catch (BpmnError e) {
        verb = "bpmnError";
        report = new Report(id, null, e.getMessage(), null);
      } catch (InterruptedException e) {
        throw e;
      } catch (Exception e) {
        LOG.log(WARNING, "job " + job.id() + " failed", e);
        verb = "fail";
        report = failure(e);
      }
      try {
        send(job, verb, report, until);
      } catch (AssentException refusal) {
        if (!List.of("invalid", "limit").contains(refusal.kind())) {
          throw refusal;
        }
        send(job, "fail", failure(refusal), until); // or the same result would be refused for ever, unseen
      }
    }
    return jobs.length > 0;
  }

  private Report failure(Exception cause) {
    return new Report(id, null, null, String.format("%.2000s", cause));
  }

  /** Keeps trying while the lock lasts, since a result that is lost means that the work is done again. */
  private void send(Acquired job, String verb, Report report, Instant until) throws IOException, InterruptedException {
    while (true) {
      try {
        assent.acquire("/" + job.id() + "/" + verb, report);
        return;
      } catch (IOException e) {
        boolean refused = e instanceof AssentException answer && answer.status() < 500;
        if (refused || Instant.now().isAfter(until) || closed.await(1, TimeUnit.SECONDS)) {
          throw e;
        }
      }
    }
  }

  private static Job read(Acquired job) {
    Map<String, Object> variables = new HashMap<>();
    for (Variable v : job.variables()) {
      variables.put(v.name(), v.type().equals("date") ? OffsetDateTime.parse((String) v.value()).toInstant() : v.value());
    }
    return new Job(job.id(), job.processInstanceId(), job.elementId(), job.businessKey(), variables, job.fields() == null ? Map.of() : job.fields());
  }

  private static JsonNode written(Map<String, ?> variables) {
    List<Variable> all = new ArrayList<>();
    if (variables != null) {
      variables.forEach((name, given) -> {
        Object value = given instanceof Date date ? Instant.ofEpochMilli(date.getTime()) : given;
        all.add(value instanceof Instant ? new Variable(name, "instant", value.toString()) : new Variable(name, "json", value));
      });
    }
    return Json.MAPPER.valueToTree(all);
  }

  /** Makes {@link #run} return, once the job in hand is done. */
  @Override
  public void close() {
    closed.countDown();
  }
}
