package diagram

import "testing"

func TestLabelsStayText(t *testing.T) {
	var g Graph
	g.Add(Box{Key: "a", Title: "\"]\n<b>`__x__` a_b fa:fa-x\\N&"})
	g.Join(Arrow{From: "a", To: "end", Label: "|%%{", Dashed: true, Red: true})
	for format, want := range map[string]string{
		Mermaid: `flowchart TB
  n0["#34;#93;#65533;#60;b#62;#96;#95;#95;x#95;#95;#96; a_b fa#58;fa-x#92;N#38;"]
  n1["end"]
  n0 -.->|"#124;#37;#37;#123;"| n1
  linkStyle 0 stroke:#d1242f`,
		DOT: `digraph {
  rankdir=TB
  node [shape=box, style=rounded, fontname="sans-serif"]
  n0 [label="\"]` + "\uFFFD<b>`__x__`" + ` a_b fa:fa-x\\N&amp;"]
  n1 [label="end"]
  n0 -> n1 [label="|%%{", style=dashed, color="#d1242f"]
}`,
	} {
		if got := g.Write(format); got != want {
			t.Errorf("got\n%s\nwant\n%s", got, want)
		}
	}
}

func TestMermaidFindsNoStatementInALabel(t *testing.T) {
	var g Graph
	g.Add(Box{Title: "turn direction LR", Detail: `style:1".py:2`})
	const want = "flowchart TB\n" + `  n0["turn direction#32;LR<br/>style#58;1#34;.py:2"]`
	if got := g.Write(Mermaid); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}
