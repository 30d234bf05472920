// Package mysql keeps Assent's data in MySQL 8 or MariaDB 10.6, or later.
package mysql

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/go-sql-driver/mysql"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/store/dialect"
)

// Source is a MySQL database for assent.Open.
type Source struct{ url string }

// URL is the database at an address such as mysql://user:password@host:3306/name, with any of
// go-sql-driver's parameters. pool_max_conns bounds the connections, which are 20 by default.
func URL(url string) Source { return Source{url} }

const table = "engine = InnoDB default charset = utf8mb4"

var syntax = dialect.Syntax{
	Words: []string{
		// No collation that MySQL and MariaDB share both compares bytes and minds trailing spaces.
		"{name}", "varbinary(768)", "{text}", "mediumtext", "{bytes}", "longblob", "{small}", table, "{large}", table, "{int}", "?",
		"{now}", "(timestampdiff(microsecond, '1970-01-01', utc_timestamp(3)) div 1000)",
		"{lock}", "for update", "{skip}", "for update skip locked", "{fresh}", "lock in share mode",
		"cross join", "straight_join", // the store writes its tables in the order in which to read them
	},
	UseIndex: "force index (%s)",
	Views:    viewSyntax,
	OnConflict: func(key, columns []string) string {
		if len(columns) == 0 {
			columns = key[:1]
		}
		sets := make([]string, len(columns))
		for i, column := range columns {
			sets[i] = column + " = values(" + column + ")"
		}
		return " on duplicate key update " + strings.Join(sets, ", ")
	},
}

// Syntax is for the engine.
func (Source) Syntax() *dialect.Syntax { return &syntax }

// Open is for the engine.
func (s Source) Open(ctx context.Context) (dialect.Database, error) {
	config, connections, err := parse(s.url)
	if err != nil {
		return nil, err
	}
	connector, err := mysql.NewConnector(config)
	if err != nil {
		return nil, err
	}
	pool := sql.OpenDB(readCommitted{connector})
	pool.SetMaxOpenConns(connections)
	pool.SetMaxIdleConns(connections)
	pool.SetConnMaxIdleTime(5 * time.Minute)
	if err := pool.PingContext(ctx); err != nil {
		return nil, errors.Join(err, pool.Close())
	}
	return database{pool}, nil
}

func parse(address string) (config *mysql.Config, connections int, err error) {
	u, err := url.Parse(address)
	if err != nil || u.Scheme != "mysql" || len(u.Path) < 2 { // the error would repeat the password
		return nil, 0, errors.New("the address must be like mysql://user:password@host:3306/name")
	}
	query := u.Query()
	if connections, err = strconv.Atoi(cmp.Or(query.Get("pool_max_conns"), "20")); err != nil || connections < 1 {
		return nil, 0, errors.New("pool_max_conns must be a positive number")
	}
	query.Del("pool_max_conns")
	host := net.JoinHostPort(u.Hostname(), cmp.Or(u.Port(), "3306"))
	if config, err = mysql.ParseDSN(fmt.Sprintf("tcp(%s)%s?%s", host, u.EscapedPath(), query.Encode())); err != nil {
		return nil, 0, err
	}
	config.User = u.User.Username()
	config.Passwd, _ = u.User.Password()
	config.InterpolateParams = true // one round trip a statement, and not three
	config.MultiStatements = true
	config.Logger = &mysql.NopLogger{}
	return config, connections, nil
}

type database struct{ *sql.DB }

func (db database) Transact(ctx context.Context, f func(flow.Executor) error) error {
	return dialect.Transact(ctx, db.DB, f)
}

// Migrate holds a named lock, since MySQL commits each change of the schema by itself.
func (db database) Migrate(ctx context.Context, stages ...dialect.Stage) error {
	conn, err := db.Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close() //nolint:errcheck // it only returns to the pool
	const name = "concat('assent ', crc32(database()))"
	var held bool
	if err := conn.QueryRowContext(ctx, "select get_lock("+name+", 3600)").Scan(&held); err != nil {
		return err
	}
	if !held {
		return errors.New("another server has been migrating the database for an hour")
	}
	err = dialect.RunStages(conn, stages)
	_, unlocked := conn.ExecContext(context.WithoutCancel(ctx), "do release_lock("+name+")")
	return errors.Join(err, unlocked)
}

func (database) Classify(err error) error {
	failure, ok := errors.AsType[*mysql.MySQLError](err)
	if !ok {
		return err
	}
	switch failure.Number {
	case 1062:
		return dialect.As(dialect.ErrConflict, err)
	case 1020, 1205, 1213: // MariaDB's snapshot check; a lock wait that timed out; a deadlock
		return dialect.As(dialect.ErrDeadlock, err)
	case 1060, 1061, 1091:
		return dialect.As(dialect.ErrExists, err)
	}
	return err
}
