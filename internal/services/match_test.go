package services

import "testing"

func TestAHostHasNoNameOrPassword(t *testing.T) {
	for url, want := range map[string]string{
		"https://admin:hunter2@api.example.com/v1": "api.example.com",
		"http://${USER}:p@ss@orders:8080/v1":       "orders:8080",
		"http://orders/users/@me":                  "orders",
	} {
		if got := parseAddress(literal(url)[0]).host; got != want {
			t.Errorf("%s: the host is %q, want %q", url, got, want)
		}
	}
}
