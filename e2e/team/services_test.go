//go:build linux && integration

package team

import (
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/aws/smithy-go/aws-http-auth/credentials"
	"github.com/aws/smithy-go/aws-http-auth/sigv4"

	"goshawk/internal/team/wire"
)

// The services listen on loopback only, and get a scratch home and no other environment.
var services struct {
	sync.Mutex
	stops    []func()
	database *postgres
	s3       string
}

func stopServices() {
	for _, stop := range services.stops {
		stop()
	}
}

func onScaledOut(t *testing.T, test func(*testing.T, *team), settings []string) {
	t.Run("scaled-out", func(t *testing.T) {
		t.Parallel()
		tm := newTeam(t, append(scaledOut(t, nil), settings...)...)
		tm.worker()
		test(t, tm)
	})
}

func (tm *team) worker() *process {
	m := newMachine(tm.t, tm.settings...)
	return start(tm.t, m.command(m.dir, binary, "worker"))
}

// scaledOut returns the settings of an empty database, in the shared PostgreSQL unless another is given, and an empty bucket.
func scaledOut(t *testing.T, database *postgres) []string {
	services.Lock()
	defer services.Unlock()
	if services.s3 == "" {
		services.database, services.s3 = startPostgres(t), startSeaweed(t)
	}
	if database == nil {
		database = services.database
	}
	bucket := services.s3 + "/" + newName()
	eventually(t, "the bucket is made", func() bool { return makeBucket(t, bucket) })
	return []string{"team_jobs=false", "team_database=" + database.create(t), "team_bucket=" + bucket, "team_bucket_key=" + s3Key, "team_bucket_secret=" + s3Secret}
}

func newName() string { return "t" + strings.ToLower(rand.Text()) }

// create returns the address of a new database.
func (p *postgres) create(t *testing.T) string {
	name := newName()
	p.run(t, "createdb", "--host=127.0.0.1", "--port="+p.port, "--username=goshawk", name)
	return "postgres://goshawk@127.0.0.1:" + p.port + "/" + name + "?sslmode=disable"
}

func freePort(t *testing.T) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	defer listener.Close()
	return fmt.Sprint(listener.Addr().(*net.TCPAddr).Port)
}

// program returns the path of one that the suite has installed.
func program(t *testing.T, name string) string {
	path, err := exec.LookPath(name)
	if err != nil {
		t.Fatalf("%v; run these tests through .ci/suites/team", err)
	}
	return path
}

// scratch returns a folder that outlives the test. It needs the services' lock.
func scratch(t *testing.T, stop func()) string {
	dir, err := os.MkdirTemp("", "goshawk-service-") //nolint:usetesting // Other tests use it after this one.
	check(t, err)
	services.stops = append(services.stops, stop, func() { _ = os.RemoveAll(dir) })
	return dir
}

type postgres struct {
	dir, port string
	// account is set for root, as whom PostgreSQL does not run.
	account *syscall.Credential
	bin     string
}

func startPostgres(t *testing.T) *postgres {
	const nobody = 65534
	p := &postgres{port: freePort(t), bin: filepath.Dir(program(t, "initdb"))}
	p.dir = scratch(t, func() { _ = p.command("pg_ctl", "stop", "--pgdata=data", "--mode=immediate").Run() })
	if os.Getuid() == 0 {
		p.account = &syscall.Credential{Uid: nobody, Gid: nobody}
		check(t, os.Chown(p.dir, nobody, nobody))
	}
	p.run(t, "initdb", "--pgdata=data", "--username=goshawk", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync")
	p.start(t)
	return p
}

func (p *postgres) start(t *testing.T) {
	p.run(t, "pg_ctl", "start", "--pgdata=data", "--log=log", "--options=-h 127.0.0.1 -p "+p.port+" -c unix_socket_directories= -c max_connections=300")
}

func (p *postgres) command(name string, args ...string) *exec.Cmd {
	command := exec.Command(filepath.Join(p.bin, name), args...)
	command.Dir, command.Env, command.SysProcAttr = p.dir, []string{"HOME=" + p.dir}, &syscall.SysProcAttr{Credential: p.account}
	return command
}

func (p *postgres) run(t *testing.T, name string, args ...string) {
	t.Helper()
	if out, err := p.command(name, args...).CombinedOutput(); err != nil {
		t.Fatalf("%s: %v: %s", name, err, out)
	}
}

const s3Key, s3Secret = "goshawk", "a/secret+of-the-tests"

func startSeaweed(t *testing.T) string {
	command := exec.Command(program(t, "weed"), "server", "-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-master.telemetry=false", "-dir=.",
		"-master.volumeSizeLimitMB=64", "-volume.max=400", "-volume.minFreeSpace=100MiB", "-s3", "-s3.config=s3.json", "-s3.port.iceberg=0",
		"-filer.localSocket=filer.sock", "-s3.localSocket=s3.sock")
	var port string
	for _, part := range []string{"master", "volume", "filer", "s3"} {
		port = freePort(t)
		command.Args = append(command.Args, "-"+part+".port="+port, "-"+part+".port.grpc="+freePort(t))
	}
	command.Dir = scratch(t, func() {
		if command.Process != nil {
			_ = (&process{Cmd: command}).stop(syscall.SIGKILL)
		}
	})
	command.Env = []string{"HOME=" + command.Dir, "TMPDIR=" + command.Dir}
	identity := object{"name": "goshawk", "credentials": []object{{"accessKey": s3Key, "secretKey": s3Secret}}, "actions": []string{"Admin", "Read", "Write", "List"}}
	check(t, os.WriteFile(filepath.Join(command.Dir, "s3.json"), []byte(encode(object{"identities": []object{identity}})), 0o600))
	check(t, command.Start())
	return "http://127.0.0.1:" + port
}

func makeBucket(t *testing.T, address string) bool {
	request, err := http.NewRequest(http.MethodPut, address, nil)
	check(t, err)
	request.Header.Set("X-Amz-Content-Sha256", wire.Hash(nil))
	empty := sha256.Sum256(nil)
	check(t, sigv4.New().SignRequest(&sigv4.SignRequestInput{Request: request, PayloadHash: empty[:], Service: "s3", Region: "us-east-1",
		Credentials: credentials.Credentials{AccessKeyID: s3Key, SecretAccessKey: s3Secret}}))
	response, err := http.DefaultClient.Do(request)
	return err == nil && response.Body.Close() == nil && response.StatusCode == http.StatusOK
}
