package rank_test

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"goshawk/internal/index"
	"goshawk/internal/project/projecttest"
	"goshawk/internal/rank"
)

var update = flag.Bool("update", false, "rewrite the golden ranking")

// shopQuestions pairs each question with the symbol that must come first, whatever the model's weights.
var shopQuestions = []struct{ about, text, want string }{
	{"source before its test, page and vendored copy", "where does the token bucket refill", "Bucket.refill"},
	{"a doc comment", "retry a failed charge with backoff", "charge_with_retry"},
	{"a test, when asked for", "test of retry backoff", "test_retry_backoff"},
	{"a name", "ShoppingCart", "ShoppingCart"},
	{"a name in another style", "apply_coupon", "ShoppingCart.applyCoupon"},
	{"a definition before its prototype", "ean13_checksum", "ean13_checksum"},
	{"a name that its type tells apart", "Invoice.close", "Invoice.close"},
	{"its namesake", "Session.Close", "Session.Close"},
	{"a typo", "convert curency", "convert_currency"},
	{"a typo before an ending", "raeding a file", "loadCfg"},
	{"a message, word for word", "left on the shelf", "Stock.reserve"},
	{"an abbreviation in the code", "load the configuration", "loadCfg"},
	{"other words than the code's", "delete a folder", "removeDirectory"},
	{"a log line", "ERROR session of ada expired 42 seconds ago, sign in again", "Session.validate"},
	{"a path and line", "billing/money.py:3", "round_cents"},
	{"a Java stack trace", "java.lang.IllegalStateException: only 3 left on the shelf\n\tat shop.Stock.reserve(Stock.java:9)", "Stock.reserve"},
	{"a Python stack trace", `Paying fails for an amount given as text
Traceback (most recent call last):
  File "/srv/app/billing/payments.py", line 16, in charge_with_retry
  File "/srv/app/billing/money.py", line 2, in round_cents
    whole, part = divmod(amount, 1)
TypeError: unsupported operand type(s) for divmod(): 'str' and 'int'`, "round_cents"},
	{"Chinese", "汇率换算在哪里", "convert_currency"},
}

func shopFiles(t *testing.T) string {
	t.Helper()
	archive, err := os.ReadFile("testdata/shop.txtar")
	if err != nil {
		t.Fatal(err)
	}
	return string(archive)
}

func locate(t *testing.T, s *index.Snapshot, query rank.Query) rank.Result {
	t.Helper()
	result, err := rank.Locate(t.Context(), s, query)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// TestGoldenRanking shows a reviewer what a change to the ranker or its model does.
func TestGoldenRanking(t *testing.T) {
	s := projecttest.Snapshot(t, shopFiles(t))
	var got strings.Builder
	for _, q := range shopQuestions {
		result := locate(t, s, rank.Query{Text: q.text, Limit: 2})
		if len(result.Citations) == 0 || result.Citations[0].Symbol != q.want || !result.Citations[0].IsDefinition {
			t.Errorf("%s: %q should find %s first, and found %+v", q.about, q.text, q.want, result.Citations)
		}
		title, _, _ := strings.Cut(q.text, "\n")
		fmt.Fprintf(&got, "%s (%s)\n", title, result.Confidence)
		for _, c := range result.Citations {
			fmt.Fprintf(&got, "\t%s:%d-%d %s, %s; %s\n\t\t%d: %s\n", c.Path, c.StartLine, c.EndLine, c.Symbol, c.Role, c.Rationale, c.Line, c.LineText)
		}
	}
	const golden = "testdata/shop.golden"
	if *update {
		if err := os.WriteFile(golden, []byte(got.String()), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if want, err := os.ReadFile(golden); err != nil || got.String() != strings.ReplaceAll(string(want), "\r\n", "\n") {
		t.Errorf("the ranking is not that of %s (%v); run with -update and review the change:\n%s", golden, err, &got)
	}
}
