package rank_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/rogpeppe/go-internal/txtar"

	"goshawk/internal/facts"
	"goshawk/internal/index"
	"goshawk/internal/project/projecttest"
	"goshawk/internal/rank"
	"goshawk/internal/terms"
)

// randomQuestions draws runs of words from the shop's own text.
func randomQuestions(archive string, count int) (questions []string) {
	random, words := rand.New(rand.NewPCG(5, 7)), strings.Fields(archive)
	for range count {
		var drawn []string
		for range 1 + random.IntN(3) {
			at := random.IntN(len(words))
			drawn = append(drawn, words[at:min(len(words), at+1+random.IntN(1<<random.IntN(6)))]...)
		}
		questions = append(questions, strings.Join(drawn, " "))
	}
	return questions
}

// checkSound fails unless all that a result says is true of the files.
func checkSound(t *testing.T, s *index.Snapshot, question string, result rank.Result) {
	t.Helper()
	for i, c := range result.Citations {
		fail := func(what string) { t.Errorf("%q: %s: %+v", question, what, c) }
		text := string(s.Text(c.Of.File))
		lines := strings.Split(text, "\n")
		if c.StartLine < 1 || c.EndLine < c.StartLine || c.EndLine > len(lines) || c.EndLine-c.StartLine >= rank.MaxSpan {
			fail("a bad range")
		}
		if c.Line > 0 && !strings.Contains(strings.ToValidUTF8(lines[c.Line-1], ""), c.LineText) || !utf8.ValidString(c.LineText) {
			fail("the best line is not in the file")
		}
		if !(c.Score >= 0 && c.Score <= 1) || i > 0 && c.Score > result.Citations[i-1].Score {
			fail("a bad score")
		}
		if c.Rationale == "" {
			fail("no rationale")
		}
		var own strings.Builder
		for from, to := range s.Outline(c.Of.File).Own(c.Of.Decl) {
			own.WriteString(text[from:to] + "\n")
		}
		for reason := range strings.SplitSeq(c.Rationale, "; ") {
			place, words, listed := strings.Cut(reason, ": ")
			where := map[string]string{"path": c.Path, "name": c.Symbol, "container": c.Symbol}[place]
			if where == "" {
				where = own.String()
			}
			for word := range strings.SplitSeq(words, ", ") {
				if listed && word != "…" && !says(where, word) {
					fail(word + " is not in the " + place)
				}
			}
		}
	}
}

// says reports whether a text has a word of a rationale: a term, words run together, or the b of "a~b".
func says(text, word string) bool {
	have := terms.Of(text)
	if _, standIn, found := strings.Cut(word, "~"); found {
		return strings.Contains(strings.ToLower(text), standIn)
	}
	joined := strings.ReplaceAll(word, " ", "")
	return slices.ContainsFunc([]string{terms.Stem(joined), terms.Whole(joined), terms.Whole(strings.TrimSuffix(joined, "s"))},
		func(term string) bool { return slices.Contains(have, term) })
}

func TestCitationsAreTrueAndLongerAnswersStartWithShorterOnes(t *testing.T) {
	archive := shopFiles(t)
	for i := range 60 { // more declarations than are read for one question
		archive += fmt.Sprintf("-- more/order%d.py --\ndef order_%d(card, amount):\n    return card.total(amount) # the client's token\n", i, i)
	}
	s := projecttest.Snapshot(t, archive)
	for _, question := range randomQuestions(archive, 150) {
		long, short := locate(t, s, rank.Query{Text: question, Limit: 70}), locate(t, s, rank.Query{Text: question, Limit: 45})
		checkSound(t, s, question, long)
		if !slices.Equal(long.Citations[:min(45, len(long.Citations))], short.Citations) || long.Confidence != short.Confidence {
			t.Errorf("%q: the limit changed the ranking", question)
		}
	}
}

func TestAnswersDoNotDependOnHowTheIndexWasBuilt(t *testing.T) {
	archive := shopFiles(t)
	tree := projecttest.NewTree(t, "")
	p := tree.Open(t.TempDir(), false)
	for _, file := range slices.Backward(txtar.Parse([]byte(archive)).Files) {
		for _, text := range []string{"bucket token refill charge\n", string(file.Data)} {
			tree.Write(file.Name, text)
			projecttest.View(t, p, func(*index.Snapshot) {})
		}
	}
	fresh := projecttest.Snapshot(t, archive)
	projecttest.View(t, p, func(edited *index.Snapshot) {
		for _, question := range randomQuestions(archive, 60) {
			query := rank.Query{Text: question, Limit: 20}
			if got, want := locate(t, edited, query), locate(t, fresh, query); !reflect.DeepEqual(got, want) {
				t.Errorf("%q:\n%+v\nbut a fresh index gives\n%+v", question, got, want)
			}
		}
	})
}

func TestQuestionsWithNothingToFind(t *testing.T) {
	s := projecttest.Snapshot(t, shopFiles(t))
	for _, text := range []string{"", " \n\t", "?!... --- ///", "___", "<!-- -->", "\xff\x00", "数据库连接池", "qzxwv"} {
		if result := locate(t, s, rank.Query{Text: text, Limit: 8}); len(result.Citations) > 0 || result.Confidence != rank.Low {
			t.Errorf("%q: %+v", text, result)
		}
	}
	for _, text := range []string{"rebalance the partitions of a Kafka consumer group", "decode a PNG image and return its palette"} {
		if result := locate(t, s, rank.Query{Text: text, Limit: 8}); result.Confidence != rank.Low {
			t.Errorf("%q: %+v", text, result)
		}
	}
	if result := locate(t, s, rank.Query{Text: "RefundShoppingCart", Limit: 8}); result.Confidence == rank.High {
		t.Errorf("a name made of known words: %+v", result)
	}
	if result := locate(t, projecttest.Snapshot(t, ""), rank.Query{Text: "anything", Limit: 8}); len(result.Citations) > 0 {
		t.Errorf("an empty tree gave %+v", result)
	}
}

func TestAPastedIssueIsAnsweredByItsTitle(t *testing.T) {
	var issue strings.Builder
	issue.WriteString("applyCoupon takes the percentage off twice\n<!-- Say how the token bucket refills. -->\n")
	for i := 0; issue.Len() < 50<<10; i++ {
		fmt.Fprintf(&issue, "2031-04-%02d worker%d INFO heartbeat id=%x took %dms\n", i%28, i, i*7919, i%500)
	}
	s := projecttest.Snapshot(t, shopFiles(t))
	result := locate(t, s, rank.Query{Text: issue.String(), Limit: 8})
	checkSound(t, s, "the issue", result)
	if len(result.Citations) == 0 || result.Citations[0].Path != "web/src/shoppingCart.ts" {
		t.Errorf("got %+v", result)
	}
}

func TestFilters(t *testing.T) {
	s := projecttest.Snapshot(t, shopFiles(t))
	isMethod := func(symbol index.Symbol) bool { kind, _ := s.Traits(symbol); return kind == facts.Method }
	for name, test := range map[string]struct {
		query rank.Query
		keeps func(rank.Citation) bool
	}{
		"language": {rank.Query{Language: "Python"}, func(c rank.Citation) bool { return c.Language == "python" }},
		"path":     {rank.Query{FilePath: "GATEWAY/"}, func(c rank.Citation) bool { return strings.HasPrefix(c.Path, "gateway/") }},
		"keep":     {rank.Query{Keep: isMethod}, func(c rank.Citation) bool { return c.Kind == facts.Method }},
	} {
		test.query.Text, test.query.Limit = "close the Session or Invoice in web/src/escape.ts", 50
		found := locate(t, s, test.query).Citations
		if len(found) == 0 || slices.ContainsFunc(found, func(c rank.Citation) bool { return !test.keeps(c) }) {
			t.Errorf("%s: %+v", name, found)
		}
	}
}

func TestMembersOfACitedTypeAreListedOnlyIfNested(t *testing.T) {
	s := projecttest.Snapshot(t, shopFiles(t))
	for _, nested := range []bool{false, true} {
		found := locate(t, s, rank.Query{Text: "ShoppingCart", Limit: 8, Nested: nested}).Citations
		if slices.ContainsFunc(found, func(c rank.Citation) bool { return c.Symbol == "ShoppingCart.add" }) != nested {
			t.Errorf("nested %v: %+v", nested, found)
		}
	}
}

func TestByMeaning(t *testing.T) {
	s := projecttest.Snapshot(t, shopFiles(t))
	result := locate(t, s, rank.Query{Text: "erase folder", Limit: 3, ByMeaning: true})
	checkSound(t, s, "erase folder", result)
	if len(result.Citations) == 0 || result.Citations[0].Symbol != "removeDirectory" || result.Citations[0].Score < 0.2 {
		t.Errorf("got %+v", result)
	}
}

func TestARationaleShowsWordsAsWrittenAndNoOpposites(t *testing.T) {
	s := projecttest.Snapshot(t, "-- a.py --\ndef remove_directory(cache):\n    disable(cache)\n")
	got := locate(t, s, rank.Query{Text: "enable the cache folder", Limit: 1}).Citations[0].Rationale
	if !strings.Contains(got, "folder~directory") || strings.Contains(got, "enable") {
		t.Errorf("got %q", got)
	}
}

func TestWordsMayBeSpreadOverAPathAndAName(t *testing.T) {
	const reader = "int read_inode(int block) { return block; }\n"
	s := projecttest.Snapshot(t, "-- fs/ext/inode.c --\n"+reader+"-- fs/freevxfs/inode.c --\n"+reader+"-- fs/zone/inode.c --\n"+reader)
	if got := locate(t, s, rank.Query{Text: "vxfs reads an inode", Limit: 1}).Citations[0].Path; got != "fs/freevxfs/inode.c" {
		t.Errorf("got %s", got)
	}
}

func TestAShortMessageIsFoundWhereItIsWritten(t *testing.T) {
	s := projecttest.Snapshot(t, `-- state.go --
package shop

var errEmpty = errors.New("no couriers available")

func step() error { return fmt.Errorf("parcel lost: %w", cause) }

var titles = []string{"Available couriers"}
-- couriers/available.go --
package couriers

// AvailableCouriers lists the couriers that are available.
func AvailableCouriers() []Courier { return available(couriers) }
-- parcel/lost.go --
package parcel

// ParcelLost files a claim for a lost parcel.
func ParcelLost(parcel Parcel) { claimLost(parcel) }
-- report.go --
package shop
`+strings.Repeat("func report() { say(`no slot is available to these couriers`) }\n", 60))
	fields := strings.Repeat(`"remote_port":"4312","request_id":"ab",`, 10)
	for question, want := range map[string]string{
		"no couriers available":                                         "errEmpty",
		`"No couriers available"`:                                       "errEmpty",
		"dispatch failed: no couriers available":                        "errEmpty",
		`{"level":"error","msg":"no couriers available"}`:               "errEmpty",
		`{"level":"error",` + fields + `"msg":"no couriers available"}`: "errEmpty",
		"parcel lost: timeout":                                          "step",
		`"available couriers"`:                                          "titles",
		"available couriers":                                            "AvailableCouriers",
		"claim 7: parcel=1 lost=2":                                      "ParcelLost",
		"lost parcel":                                                   "ParcelLost",
	} {
		result := locate(t, s, rank.Query{Text: question, Limit: 1})
		checkSound(t, s, question, result)
		if got := result.Citations[0].Symbol; got != want {
			t.Errorf("%s: got %s, want %s", question, got, want)
		}
	}
}

func TestAMessagesNumberChoosesBetweenAStringAndAFormat(t *testing.T) {
	s := projecttest.Snapshot(t, "-- job.py --\ndef finish(job):\n    say('worker exited with code 0')\n    warn('worker exited with code {0}', job.last_status)\n")
	for question, line := range map[string]int{"worker exited with code 0": 2, "worker exited with code 187": 3} {
		if c := locate(t, s, rank.Query{Text: question, Limit: 1}).Citations[0]; c.Line != line {
			t.Errorf("%q: %+v", question, c)
		}
	}
}

func TestALongFunctionIsCitedByTheLinesThatMatter(t *testing.T) {
	filler := strings.Repeat("\tstep(state)\n", 400)
	s := projecttest.Snapshot(t, "-- run.go --\npackage run\n\nfunc Dispatch() {\n"+filler+"\trotateCertificate(expiry)\n"+filler+"}\n")
	for question, line := range map[string]int{"rotate the certificate on expiry": 404, "Dispatch": 3} {
		result := locate(t, s, rank.Query{Text: question, Limit: 1})
		checkSound(t, s, question, result)
		if c := result.Citations[0]; c.Symbol != "Dispatch" || c.Line != line || c.StartLine > line || c.EndLine < line {
			t.Errorf("%q: %+v", question, c)
		}
	}
}

func TestAReportIsShownALongFunctionsCodeNotItsDocstring(t *testing.T) {
	doc, filler := strings.Repeat("    The density of the bins is drawn within the range.\n", 150), strings.Repeat("    step(state)\n", 200)
	s := projecttest.Snapshot(t, "-- plot.py --\ndef histogram():\n    \"\"\"\n"+doc+"    \"\"\"\n"+filler+"    if density: drop(range)\n")
	result := locate(t, s, rank.Query{Text: "histogram ignores range\nWhen density is set, the bins are not drawn within the range.", Limit: 1})
	if c := result.Citations[0]; c.EndLine != 354 {
		t.Errorf("got %+v", c)
	}
}

func TestHistoryBreaksATie(t *testing.T) {
	const code = "def flush(queue):\n    queue.drain()\n"
	const report = "Flush loses messages at shutdown\nWhen the queue is drained, the last of them are gone."
	for _, fixed := range []string{"east.py", "west.py"} {
		tree := projecttest.NewTree(t, "-- east.py --\n"+code+"-- west.py --\n"+code)
		git := func(arguments ...string) {
			command := exec.Command("git", append([]string{"-C", tree.Root, "-c", "user.name=t", "-c", "user.email=t@example.com"}, arguments...)...)
			command.Env = append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull)
			if out, err := command.CombinedOutput(); err != nil {
				t.Fatalf("%v: %s", err, out)
			}
		}
		git("init")
		git("add", ".")
		git("commit", "-m", "Start")
		for _, file := range []string{"east.py", "west.py"} {
			tree.Write(file, code+"\n")
			git("commit", "-am", map[bool]string{true: "Stop losing messages at shutdown", false: "Tidy up"}[file == fixed])
		}
		projecttest.View(t, tree.Open(t.TempDir(), false), func(s *index.Snapshot) {
			if got := locate(t, s, rank.Query{Text: report, Limit: 1}).Citations[0].Path; got != fixed {
				t.Errorf("got %s, though the like commit changed %s", got, fixed)
			}
		})
	}
}

func TestACitedFileThatChangedIsNoticed(t *testing.T) {
	tree := projecttest.NewTree(t, shopFiles(t))
	query := rank.Query{Text: "round_cents", Limit: 1}
	projecttest.View(t, tree.Open(t.TempDir(), false), func(s *index.Snapshot) {
		locate(t, s, query) // from now on its text is cached
		tree.Write("billing/money.py", "\n")
		err := index.Guard(func() error { _, err := rank.Locate(t.Context(), s, query); return err })
		if changed, ok := errors.AsType[*index.ChangedError](err); !ok || changed.Path != "billing/money.py" {
			t.Errorf("got %v", err)
		}
	})
}

func TestCancellation(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := rank.Locate(ctx, projecttest.Snapshot(t, shopFiles(t)), rank.Query{Text: "refund", Limit: 1}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestTheModelsFileHasEveryWeightAndNoOther(t *testing.T) {
	file, err := os.ReadFile("model.tsv")
	if err != nil || rank.Shipped().String() != strings.ReplaceAll(string(file), "\r\n", "\n") {
		t.Errorf("model.tsv does not read back as itself (%v); fit it again with bench/ranking", err)
	}
}

func FuzzLocate(f *testing.F) {
	archive, err := os.ReadFile("testdata/shop.txtar")
	if err != nil {
		f.Fatal(err)
	}
	s := projecttest.Snapshot(f, string(archive))
	for _, q := range shopQuestions {
		f.Add(q.text)
	}
	f.Add("faled") // one slip from several words
	f.Add("testa") // its correction is spelled one way in a path and another in the text
	f.Fuzz(func(t *testing.T, text string) {
		checkSound(t, s, text, locate(t, s, rank.Query{Text: text, Limit: 8}))
	})
}
