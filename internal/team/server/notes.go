package server

import (
	"errors"
	"strings"

	"goshawk/internal/notes"
	"goshawk/internal/team/wire"
)

// notesOf gives a workspace's notes a quota of their own, so that neither they nor its source can crowd out the other.
func (s *Server) notesOf(workspace string) *notes.Store {
	return s.store.Notes.Store(workspace).WithQuota(s.config.Quota)
}

func (s *Server) exportNotes(r *request) (any, error) {
	return s.notesOf(r.workspace.ID).Export(r.Context())
}

// importNotes marks what is brought in under another's name, so that no writer can put words in a colleague's mouth.
func (s *Server) importNotes(r *request) (any, error) {
	var given notes.Contents
	if err := r.decode(&given); err != nil {
		return nil, err
	}
	book := s.notesOf(r.workspace.ID)
	stored, err := book.Records(r.Context())
	if err != nil {
		return nil, err
	}
	authors := make(map[string]string, len(stored))
	for _, record := range stored {
		authors[record.ID] = record.Author
	}
	const mark = " (imported by "
	credit := func(author string) string {
		if author == r.caller.Person {
			return author
		}
		return author + mark + r.caller.Person + ")"
	}
	for i, record := range given.Records {
		if known := authors[record.ID]; known == record.Author || strings.HasPrefix(known, record.Author+mark) {
			given.Records[i].Author = known
		} else {
			given.Records[i].Author = credit(record.Author)
		}
	}
	for i, trace := range given.Traces {
		given.Traces[i].Author = credit(trace.Author)
	}
	var added wire.Added
	added.Records, added.Traces, err = book.Import(r.Context(), given)
	return added, notesError(err)
}

func (s *Server) addTrace(r *request) (any, error) {
	var trace notes.Trace
	if err := r.decode(&trace); err != nil {
		return nil, err
	}
	trace.Author = r.caller.Person
	isNew, err := s.notesOf(r.workspace.ID).AddTrace(r.Context(), &trace)
	added := wire.Added{ID: trace.ID}
	if isNew {
		added.Traces = 1
	}
	return added, notesError(err)
}

func (s *Server) forgetTraces(r *request) (any, error) {
	var ids []string
	if err := r.decode(&ids); err != nil {
		return nil, err
	}
	return struct{}{}, notesError(s.notesOf(r.workspace.ID).ForgetTraces(r.Context(), ids))
}

// notesError blames the caller for what the store would not take.
func notesError(err error) error {
	if _, invalid := errors.AsType[notes.InvalidError](err); invalid {
		return badRequest("the server refuses it", err)
	}
	return err
}
