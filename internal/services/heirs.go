package services

import (
	"goshawk/internal/facts"
	"goshawk/internal/index"
	"goshawk/internal/link"
)

// A base class may build its URLs from a field that each subclass sets in its own way.

// heirCalled returns the instance that the method being evaluated was called on, or nil.
func (e *evaluator) heirCalled(f frame) value {
	if f.calls == nil || f.calls.function.expr != 0 {
		return nil
	}
	if on, ok := e.eval(f.calls.call.object()).(instance); ok {
		return on
	}
	return nil
}

// heirsOwn returns the string that an instance's class gives to a field which a base in another file declares, or nil.
func (e *evaluator) heirsOwn(heir instance, member operand) value {
	field, name := e.meaning(member, (*link.Inquiry).Value), member.Text(member.expr().Name)
	if field.Sort != link.Declaration || field.File == heir.File {
		return nil
	}
	if kind, _ := e.Traits(field.Symbol); kind != facts.Field {
		return nil
	}
	var own value
	if again := e.resolver.Member(index.Symbol(heir), name); again.Sort == link.Declaration && again.Symbol != field.Symbol {
		own = e.meant(again)
	} else {
		asSetThere := place{Symbol: field.Symbol, expr: facts.ExprID(heir.File) + 1} // which no expression has
		own = e.remember(asSetThere, func() value {
			return e.stored(e.frameOf(heir.File), field.Symbol, name, 0)
		})
	}
	if _, isText := own.(texts); !isText {
		return nil
	}
	return own
}

// heirsAnswer returns what an abstract member of "this" is in the class that the method around a use of it is called on.
// That is a hole until a caller is chosen, and nil if the member is of another sort.
func (e *evaluator) heirsAnswer(member operand, use facts.ExprID) value {
	x := member.expr()
	if x.Op != facts.Member || member.Exprs[x.X].Op != facts.Self {
		return nil
	}
	abstract, name := e.meaning(member, (*link.Inquiry).Value), member.Text(x.Name)
	if abstract.Sort != link.Declaration {
		return nil
	}
	if _, flags := e.Traits(abstract.Symbol); !flags.Has(facts.Abstract) || member.refTo(use) == nil {
		return nil
	}
	if home := e.frameOf(abstract.File); e.instantiate(home.operand(home.Decls[abstract.Decl].Type), place{}) != nil {
		return nil // an object, of which its type tells enough
	}
	method := member.declared(member.refTo(use).In)
	caller := e.callOf(member.frame, method)
	if caller == nil {
		return &hole{name: name, open: &choice{at: method}}
	}
	heir, ok := e.eval(caller.object()).(instance)
	if !ok && caller.object().exists() { // a parameter, of which only the type is known
		heir, ok = e.meant(e.meaning(caller.object(), (*link.Inquiry).Value)).(instance)
	}
	if ok {
		if own := e.resolver.Member(index.Symbol(heir), name); own.Sort == link.Declaration && own.Symbol != abstract.Symbol {
			return e.meant(own)
		}
	}
	return nil
}
