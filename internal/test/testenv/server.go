package testenv

import (
	"net"
	"net/http"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
)

// Serve runs a server on a free loopback port until the test ends, and returns its URL once a path answers. PORT in an argument is that port.
func Serve(t testing.TB, readyPath, program string, args ...string) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	url := "http://" + listener.Addr().String()
	_, port, _ := net.SplitHostPort(listener.Addr().String())
	_ = listener.Close()
	for i := range args {
		args[i] = strings.ReplaceAll(args[i], "PORT", port)
	}
	cmd := exec.Command(Tool(t, program), args...)
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	})
	for range 1200 {
		if response, err := http.Get(url + readyPath); err == nil && response.Body.Close() == nil && response.StatusCode == http.StatusOK {
			return url
		}
		time.Sleep(100 * time.Millisecond)
	}
	t.Fatalf("%s did not start", program)
	return ""
}

// Moto starts moto, a stand-in for AWS that others wrote, and returns the SDK's configuration for it.
func Moto(t testing.TB) aws.Config {
	t.Helper()
	url := Serve(t, "/moto-api/data.json", "moto_server", "--host", "127.0.0.1", "--port", "PORT")
	return aws.Config{Region: "us-east-1", BaseEndpoint: &url, Credentials: credentials.NewStaticCredentialsProvider("testing", "testing", "")}
}
