package io.github.assentbpm;

import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import javax.sql.DataSource;

/**
 * Applies each event once, in its instance's order, within the service's own transaction.
 * The database needs the table of {@link #SCHEMA}. {@link Webhook} and {@link KafkaEvents} bring the events.
 *
 * @param name the subscriber's
 * @param processes with these or prefixes, the events of other processes count as done without being handled
 */
public record Listener(String name, DataSource database, List<String> processes, List<String> prefixes, Handler handler) {
  /** Creates the table in which listeners record what they have applied. */
  public static final String SCHEMA = """
      create table if not exists assent_applied (
        subscriber varchar(100) not null,
        root varchar(40) not null,
        seq bigint not null,
        applied smallint not null,
        recorded bigint not null,
        primary key (subscriber, root, seq)
      )""";

  private static final String BY_KEY = " from assent_applied where subscriber = ? and root = ? and seq = ?";
  private static final String INSERT = "insert into assent_applied (subscriber, root, seq, applied, recorded) values (?, ?, ?, ?, ?)";
  private static final String HISTORY = """
      select max(case when applied = 1 then seq end), max(case when applied = 0 and seq < ? then seq end),
        max(case when seq = ? then applied end) from assent_applied where subscriber = ? and root = ?""";

  /** The service's own work. */
  @FunctionalInterface
  public interface Handler {
    /** Applies an event on this connection, and does not commit. If it throws, all is rolled back, and the event comes again. */
    void handle(Connection transaction, Event event) throws Exception;
  }

  /** What became of an event. */
  public enum Verdict {
    APPLIED,
    DUPLICATE,
    /** By the filter. */
    SKIPPED,
    FAILED,
    /** An earlier event has failed, so this one waits for its turn among the retries. */
    HELD,
    /** A later event was applied, and this one never was. */
    STALE
  }

  /** A verdict, with the error for the receipt, which is null for a success. */
  public record Result(Verdict verdict, String error) {}

  /** A listener with no filter. */
  public Listener(String name, DataSource database, Handler handler) {
    this(name, database, List.of(), List.of(), handler);
  }

  /**
   * Gives an event to the handler, unless it has had it.
   *
   * @param inTurn Assent knows all earlier events to be finished, as it does for a webhook's call and a retry, and not on the shared topic
   * @throws SQLException if a failure could not be recorded, so that later events must not be read yet
   */
  public Result apply(byte[] json, boolean inTurn) throws SQLException {
    Event event;
    try {
      event = Event.parse(json);
    } catch (IOException e) {
      return new Result(Verdict.FAILED, "the event is unreadable: " + e.getMessage());
    }
    Event.Data data = event == null ? null : event.data();
    if (data == null || data.root() == null || data.process() == null || data.sequence() < 1) {
      return new Result(Verdict.FAILED, "the event is not in Assent's CloudEvents format");
    }
    if (processes.size() + prefixes.size() > 0 && !processes.contains(data.process()) && prefixes.stream().noneMatch(data.process()::startsWith)) {
      return new Result(Verdict.SKIPPED, null);
    }
    Result result = transact(event, inTurn);
    if (!inTurn && (result.verdict() == Verdict.FAILED || result.verdict() == Verdict.HELD)) {
      noteFailure(data);
    }
    return result;
  }

  /**
   * Forgets the events that were applied before a time, and returns how many they were.
   * One of them that came again would be applied again. Failures are kept, since they hold back later events.
   */
  public int prune(Instant before) throws SQLException {
    try (Connection connection = database.getConnection()) {
      connection.setAutoCommit(true);
      return update(connection, "delete from assent_applied where subscriber = ? and applied = 1 and recorded < ?", name, before.toEpochMilli());
    }
  }

  private Result transact(Event event, boolean inTurn) {
    try (Connection connection = database.getConnection()) {
      connection.setAutoCommit(false);
      try {
        Result result = decide(connection, event, inTurn);
        connection.commit();
        return result;
      } finally {
        connection.rollback(); // after a commit it undoes nothing
      }
    } catch (Exception e) {
      if (e instanceof InterruptedException) {
        Thread.currentThread().interrupt();
      }
      System.getLogger(Listener.class.getName()).log(System.Logger.Level.WARNING, "event " + event.id() + " was not applied", e);
      return new Result(Verdict.FAILED, e.toString());
    }
  }

  private Result decide(Connection connection, Event event, boolean inTurn) throws Exception {
    String root = event.data().root();
    long sequence = event.data().sequence();
    boolean failedBefore;
    try (PreparedStatement query = prepare(connection, HISTORY, sequence, sequence, name, root); ResultSet row = query.executeQuery()) {
      row.next();
      long lastApplied = row.getLong(1);
      long lastFailed = row.getLong(2);
      if (row.getInt(3) == 1) {
        return new Result(Verdict.DUPLICATE, null);
      }
      failedBefore = !row.wasNull();
      if (lastApplied > sequence) {
        return new Result(Verdict.STALE, "it is stale: event " + lastApplied + " of its instance has been applied");
      }
      if (!inTurn && lastFailed > lastApplied) {
        return new Result(Verdict.HELD, "it waits for event " + lastFailed + " of its instance");
      }
    }
    if (failedBefore) {
      update(connection, "delete" + BY_KEY + " and applied = 0", name, root, sequence);
    }
    update(connection, INSERT, name, root, sequence, 1, System.currentTimeMillis()); // of two that have come this far, the key lets one through
    handler.handle(connection, event);
    return new Result(Verdict.APPLIED, null);
  }

  /** Keeps the later events of the shared topic from overtaking this one. */
  private void noteFailure(Event.Data data) throws SQLException {
    try (Connection connection = database.getConnection()) {
      connection.setAutoCommit(true);
      try (PreparedStatement query = prepare(connection, "select 1" + BY_KEY, name, data.root(), data.sequence()); ResultSet row = query.executeQuery()) {
        if (!row.next()) {
          update(connection, INSERT, name, data.root(), data.sequence(), 0, System.currentTimeMillis());
        }
      }
    }
  }

  private static int update(Connection connection, String sql, Object... values) throws SQLException {
    try (PreparedStatement statement = prepare(connection, sql, values)) {
      return statement.executeUpdate();
    }
  }

  private static PreparedStatement prepare(Connection connection, String sql, Object... values) throws SQLException {
    PreparedStatement statement = connection.prepareStatement(sql);
    for (int i = 0; i < values.length; i++) {
      statement.setObject(i + 1, values[i]);
    }
    return statement;
  }
}
