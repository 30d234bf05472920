// Package kafkatest gives tests a Kafka broker on loopback: Apache's own where its jars are at hand, and otherwise kfake.
package kafkatest

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/assent-bpm/assent/internal/enginetest"
	"github.com/assent-bpm/assent/kafka"
)

// Jars is the folder of org.apache.kafka:kafka_2.13 and its dependencies, if there is one.
func Jars() string { return os.Getenv("ASSENT_TEST_KAFKA") }

// Broker keeps its port and its data when it is killed and started again.
type Broker struct {
	kafka.Config
	t      testing.TB
	folder string
	port   int
	kill   func()
}

const settings = `process.roles=broker,controller
node.id=1
listeners=PLAINTEXT://127.0.0.1:%[1]d,CONTROLLER://127.0.0.1:%[2]d
advertised.listeners=PLAINTEXT://127.0.0.1:%[1]d
controller.listener.names=CONTROLLER
controller.quorum.voters=1@127.0.0.1:%[2]d
log.dirs=%[3]s
num.partitions=3
offsets.topic.replication.factor=1
offsets.topic.num.partitions=1
group.initial.rebalance.delay.ms=0
log.cleaner.enable=false
`

// Start starts a broker that creates topics as they are used, and lasts as long as the test.
func Start(t testing.TB) *Broker {
	t.Helper()
	b := &Broker{t: t, folder: t.TempDir(), port: enginetest.FreePort(t), kill: func() {}}
	b.Brokers = []string{fmt.Sprint("127.0.0.1:", b.port)}
	if Jars() != "" {
		text := fmt.Appendf(nil, settings, b.port, enginetest.FreePort(t), filepath.ToSlash(filepath.Join(b.folder, "data")))
		enginetest.Check(t, os.WriteFile(filepath.Join(b.folder, "server.properties"), text, 0o600))
		if output, err := b.java("kafka.tools.StorageTool", "format", "--cluster-id", "YXNzZW50LXRlc3Qta2Fma2", "--config", "server.properties").CombinedOutput(); err != nil {
			t.Fatalf("formatting Kafka's storage: %v\n%s", err, output)
		}
	}
	t.Cleanup(b.Kill)
	b.Revive()
	return b
}

func (b *Broker) java(args ...string) *exec.Cmd {
	options := []string{"-Xmx384m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-Dorg.slf4j.simpleLogger.defaultLogLevel=error", "-cp", filepath.Join(Jars(), "*")}
	command := exec.Command("java", append(options, args...)...) //nolint:gosec // whoever runs the tests names the jars
	command.Dir = b.folder
	return command
}

// Kill ends the broker: the real one with SIGKILL.
func (b *Broker) Kill() {
	b.kill()
	b.kill = func() {}
}

// Revive starts the broker again, and waits until it answers.
func (b *Broker) Revive() {
	b.t.Helper()
	if Jars() == "" {
		b.startFake()
		return
	}
	command := b.java("kafka.Kafka", "server.properties")
	command.Stderr = b.t.Output()
	enginetest.Check(b.t, command.Start())
	alive, died := context.WithCancelCause(context.Background())
	go func() { died(command.Wait()) }()
	b.kill = func() {
		_ = command.Process.Kill() // it may have gone already
		<-alive.Done()
	}
	client := enginetest.Must(b.Client(kgo.RequestRetries(0)))(b.t)
	defer client.Close()
	patience, cancel := context.WithTimeout(alive, 5*time.Minute) // Java starts slowly on a busy machine
	defer cancel()
	for ; client.Ping(patience) != nil; time.Sleep(100 * time.Millisecond) {
		if patience.Err() != nil {
			b.t.Fatalf("the broker does not answer: %v", context.Cause(patience))
		}
	}
}

// startFake waits for its port: a child that another test is starting holds our closed listeners until its exec.
func (b *Broker) startFake() {
	enginetest.Eventually(b.t, "the broker's port is free", func() bool {
		cluster, err := kfake.NewCluster(kfake.Ports(b.port), kfake.DataDir(b.folder), kfake.AllowAutoTopicCreation(), kfake.DefaultNumPartitions(3))
		if errors.Is(err, syscall.EADDRINUSE) {
			return false
		}
		b.kill = enginetest.Must(cluster, err)(b.t).Close
		return true
	})
}
