package delivery

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	webhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/store"
)

const (
	secretPrefix = "whsec_"
	mostRead     = 16 << 10 // of an answer
)

func newSecret() string {
	key := make([]byte, 32)
	_, _ = rand.Read(key) // it never fails
	return secretPrefix + base64.StdEncoding.EncodeToString(key)
}

// CheckSecret refuses a key that Standard Webhooks does not allow.
func CheckSecret(secret string) error {
	encoded, prefixed := strings.CutPrefix(secret, secretPrefix)
	if key, err := base64.StdEncoding.DecodeString(encoded); !prefixed || err != nil || len(key) < 24 || len(key) > 64 {
		return flow.ErrInvalid.Refuse("a webhook's secret must be whsec_ and then 24 to 64 bytes in Base64").OnField("secret")
	}
	return nil
}

// callWebhook signs with the real time, which the receiver compares with its own.
func (r *Relay) callWebhook(ctx context.Context, hook flow.Webhook, format flow.EventFormat, d *store.Delivery) (accepted bool, _ error) {
	now := time.Now()
	header := http.Header{"Content-Type": {contentType(format)}, "Webhook-Id": {string(d.Event)}, "Webhook-Timestamp": {strconv.FormatInt(now.Unix(), 10)}}
	if hook.Secret != "" {
		signer, err := webhooks.NewWebhook(hook.Secret)
		if err != nil {
			return false, err
		}
		signature, err := signer.Sign(string(d.Event), now, d.Payload)
		if err != nil {
			return false, err
		}
		header.Set("Webhook-Signature", signature)
	}
	status, _, err := r.post(ctx, hook.URL, header, d.Payload)
	return status == http.StatusAccepted, err
}

// post fails unless the answer is 2xx. Its errors name the host and not the whole address, which may be a secret.
func (r *Relay) post(ctx context.Context, address string, header http.Header, body []byte) (status int, answer []byte, _ error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, bytes.NewReader(body))
	if err != nil {
		return 0, nil, errors.New("the address is unreadable")
	}
	request.Header = header
	header.Set("User-Agent", "Assent")
	response, err := r.client.Do(request)
	if failure, ok := errors.AsType[*url.Error](err); ok {
		err = failure.Err
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return 0, nil, fmt.Errorf("%s did not answer within %v", request.URL.Host, AttemptTimeout)
	} else if err != nil {
		return 0, nil, fmt.Errorf("calling %s: %w", request.URL.Host, err)
	}
	defer response.Body.Close()                                     //nolint:errcheck // it was only read
	answer, _ = io.ReadAll(io.LimitReader(response.Body, mostRead)) // the status has said what counts
	switch response.StatusCode / 100 {
	case 2:
		return response.StatusCode, answer, nil
	case 3:
		return 0, nil, fmt.Errorf("%s answered %s, and redirects are not followed", request.URL.Host, response.Status)
	}
	// An error page is mostly markup, so only plain text is quoted.
	if text := quote(answer, address); text != "" && strings.HasPrefix(response.Header.Get("Content-Type"), "text/plain") {
		return 0, nil, fmt.Errorf("%s answered %s: %s", request.URL.Host, response.Status, text)
	}
	return 0, nil, fmt.Errorf("%s answered %s", request.URL.Host, response.Status)
}
