package token

func packages(p *parser) {}
