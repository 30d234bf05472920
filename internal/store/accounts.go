package store

import (
	"context"
	"time"
)

var (
	passwordTable = newTable("assent_password", "user_id hash given uses").onConflict("tenant user_id", "hash given")
	tokenTable    = newTable("assent_token", "digest purpose user_id expires")
	attemptTable  = newTable("assent_attempt", "digest failures expires").onConflict("tenant digest", "")
)

// Password is what is kept of a password.
type Password struct {
	Hash  string
	Given bool // someone other than its user chose it
}

// Password reads someone's password. Its hash is empty if they have none.
func (s Session) Password(ctx context.Context, user string) (p Password, err error) {
	_, err = s.row(ctx, "select hash, given from assent_password where tenant = ? and user_id = ?", []any{s.Tenant, user}, &p.Hash, &p.Given)
	return p, err
}

// PutPassword sets someone's password.
func (b *Batch) PutPassword(user string, p Password) {
	b.insert(passwordTable, row{user, p.Hash, flag(p.Given), int64(0)})
}

// UsePassword makes a batch fail unless the password is still the one that was checked.
func (b *Batch) UsePassword(user, hash string) {
	b.guard("update assent_password set uses = uses + 1 where tenant = ? and user_id = ? and hash = ?", b.tenant, user, hash)
}

// Token is what is kept of a secret that was handed out: a session's, a known browser's or a setup code.
type Token struct {
	Tenant  string
	Digest  string
	Purpose string
	User    string
	Expires time.Time
}

// AddToken stores a token in the batch's tenant.
func (b *Batch) AddToken(t Token) {
	b.insert(tokenTable, row{t.Digest, t.Purpose, t.User, millis(t.Expires)})
}

// Token finds a token that has not expired, of whichever tenant.
func (s Session) Token(ctx context.Context, digest string, at time.Time) (t Token, found bool, err error) {
	found, err = s.row(ctx, "select tenant, digest, purpose, user_id, expires from assent_token where digest = ? and expires > ?",
		[]any{digest, millis(at)}, &t.Tenant, &t.Digest, &t.Purpose, &t.User, instant{&t.Expires})
	return t, found, err
}

// DeleteToken removes a token, of whichever tenant.
func (b *Batch) DeleteToken(digest string) {
	b.add("delete from assent_token where digest = ?", digest)
}

// DeleteTokens removes every token of some users.
func (b *Batch) DeleteTokens(users ...string) { b.deleteIn(tokenTable.name, "user_id", users) }

// Failures reads a counter of attempts to sign in.
func (s Session) Failures(ctx context.Context, digest string) (failures int, err error) {
	_, err = s.row(ctx, "select failures from assent_attempt where tenant = ? and digest = ?", []any{s.Tenant, digest}, &failures)
	return failures, err
}

// CountFailure raises a counter, and makes the batch fail if that takes it past a limit.
func (b *Batch) CountFailure(digest string, limit int, expires time.Time) {
	b.insert(attemptTable, row{digest, int64(0), millis(expires)})
	b.guard("update assent_attempt set failures = failures + 1 where tenant = ? and digest = ? and failures < ?", b.tenant, digest, int64(limit))
}

// ForgiveFailure undoes one [Batch.CountFailure].
func (b *Batch) ForgiveFailure(digest string) {
	b.add("update assent_attempt set failures = failures - 1 where tenant = ? and digest = ?", b.tenant, digest)
}

// DeleteExpiredSignIns removes the tokens and counters whose time is over, in every tenant.
func (b *Batch) DeleteExpiredSignIns(at time.Time) {
	b.add("delete from assent_token where expires <= ?", millis(at))
	b.add("delete from assent_attempt where expires <= ?", millis(at))
}
