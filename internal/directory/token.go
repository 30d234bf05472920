package directory

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"time"

	"github.com/assent-bpm/assent/internal/store"
)

// Digest is what is stored of a secret that is too random to need a slow hash.
func Digest(secret string) string {
	sum := sha256.Sum256([]byte(secret))
	return hex.EncodeToString(sum[:])
}

// newToken adds a token to a batch, and returns its secret.
func newToken(batch *store.Batch, purpose, user string, expires time.Time) string {
	secret := rand.Text()
	batch.AddToken(store.Token{Digest: Digest(secret), Purpose: purpose, User: user, Expires: expires})
	return secret
}
