package directory

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"encoding/base64"
	"fmt"
	"runtime"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/crypto/argon2"
	"golang.org/x/text/unicode/norm"

	"github.com/assent-bpm/assent/flow"
)

// hash is an Argon2id hash with all that is needed to make it again, so that its cost can be raised later.
type hash struct {
	kilobytes, passes uint32
	salt, key         []byte
}

const (
	hashFormat  = "$argon2id$v=19$m=%d,t=%d,p=1$%s"
	hashBytes   = 32
	longestWait = 5 * time.Second
)

// hashers keeps a flood of sign-ins from taking more than half of the processors, or much memory.
var hashers = make(chan struct{}, min(8, max(1, runtime.GOMAXPROCS(0)/2)))

func newHash() hash { return hash{kilobytes: 19 << 10, passes: 2, salt: []byte(rand.Text())} }

func (h hash) String() string {
	encode := base64.RawStdEncoding.EncodeToString
	return fmt.Sprintf(hashFormat, h.kilobytes, h.passes, encode(h.salt)+"$"+encode(h.key))
}

func parseHash(text string) (h hash, err error) {
	var rest string
	if _, err = fmt.Sscanf(text, hashFormat, &h.kilobytes, &h.passes, &rest); err != nil {
		return h, err
	}
	salt, key, _ := strings.Cut(rest, "$")
	if h.salt, err = base64.RawStdEncoding.DecodeString(salt); err == nil {
		h.key, err = base64.RawStdEncoding.DecodeString(key)
	}
	return h, err
}

// normal is the form in which a password counts, since keyboards differ in how they send the same letter.
func normal(password string) string { return norm.NFKC.String(password) }

func (h hash) of(ctx context.Context, password string) ([]byte, error) {
	select {
	case hashers <- struct{}{}:
		defer func() { <-hashers }()
		return argon2.IDKey([]byte(normal(password)), h.salt, h.passes, h.kilobytes, 1, hashBytes), nil
	case <-time.After(longestWait):
		return nil, throttled("too many people are signing in at once", longestWait)
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// hashPassword checks a new password, and returns what is stored of it.
func hashPassword(ctx context.Context, user, password string) (_ string, err error) {
	if err := checkPassword(user, password); err != nil {
		return "", err
	}
	h := newHash()
	h.key, err = h.of(ctx, password)
	return h.String(), err
}

// checkPassword refuses a password that someone may not choose.
func checkPassword(user, password string) error {
	letters := map[rune]bool{}
	switch length := utf8.RuneCountInString(password); {
	case length < flow.MinPasswordLength || length > flow.MaxPasswordLength:
		return flow.ErrInvalid.Refuse("a password must have from %d to %d characters", flow.MinPasswordLength, flow.MaxPasswordLength).OnField("password")
	case strings.EqualFold(password, user):
		return flow.ErrInvalid.Refuse("a password must differ from the user's id").OnField("password")
	}
	for _, letter := range password {
		letters[letter] = true
	}
	if len(letters) < 4 {
		return flow.ErrInvalid.Refuse("a password must have at least four different characters").OnField("password")
	}
	return nil
}

// passwordMatches takes as long where nothing is stored, so that its time does not tell who has an account.
func passwordMatches(ctx context.Context, stored, password string) (_ bool, err error) {
	if utf8.RuneCountInString(password) > flow.MaxPasswordLength {
		return false, nil
	}
	h := newHash()
	if stored != "" {
		if h, err = parseHash(stored); err != nil {
			return false, fmt.Errorf("a stored password hash is unreadable: %w", err)
		}
	}
	key, err := h.of(ctx, password)
	return err == nil && subtle.ConstantTimeCompare(key, h.key) == 1, err
}
