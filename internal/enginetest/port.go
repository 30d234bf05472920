package enginetest

import (
	"fmt"
	"math/rand/v2"
	"net"
	"sync/atomic"
	"testing"
)

// These ports lie below those that the system hands out, which any connection might take while a program is down.
const lowestPort, portCount = 20_000, 12_000

var (
	firstPort  = rand.Int64N(portCount) //nolint:gosec // it only keeps test programs apart
	portsTried atomic.Int64
)

// FreePort finds a port of loopback for a program that must come back on the same one. It gives none twice.
func FreePort(t testing.TB) (port int) {
	Eventually(t, "a port is free", func() bool {
		port = lowestPort + int((firstPort+portsTried.Add(1))%portCount)
		listener, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", port))
		return err == nil && listener.Close() == nil
	})
	return port
}
