package store

import (
	"context"
	"database/sql"
	"slices"
	"strings"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/ids"
	"github.com/assent-bpm/assent/internal/process"
)

var sightTable = newTable("assent_sight", "root person field hidden").onConflict("root", "")

func (p *projection) sightRows(e process.Restricted) (rows []row) {
	levels := [][]string{e.Shown, e.Hidden}
	if e.Inherited {
		levels = [][]string{e.Shown, nil, e.Hidden}
	}
	for hidden, fields := range levels {
		for _, field := range fields {
			rows = append(rows, row{p.root, e.User, field, int64(hidden)})
		}
	}
	return rows
}

// Hidden returns the fields of some outermost instances that are hidden from a user, or from any of those whom they stand in for.
func (s Session) Hidden(ctx context.Context, roots []int64, user string, standsFor []string) (map[int64][]string, error) {
	hidden := map[int64][]string{}
	for some := range slices.Chunk(roots, 500) {
		f := hiddenFrom(user, standsFor).and("h.root in ("+marks(len(some))+")", anys(some)...)
		err := s.each(ctx, s.freshly("select distinct root, field from assent_sight h"+f.String()), f.args, func(rows *sql.Rows) error {
			var root int64
			var field string
			err := rows.Scan(&root, &field)
			hidden[root] = append(hidden[root], field)
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return hidden, nil
}

// SeenBy returns a session whose lists leave out others' drafts, and whose searches
// match nothing that is hidden from a viewer. With no viewer it changes nothing.
func (s Session) SeenBy(viewer string, standsFor []string) Session {
	s.viewer, s.standsFor = viewer, standsFor
	return s
}

// hiddenFrom selects the rows h that hide a field from a user, or from those whom they stand in for.
func hiddenFrom(user string, standsFor []string) *filter {
	return where("h.hidden > 0 and h.person in ("+marks(1+len(standsFor))+")", append([]any{user}, anys(standsFor)...)...).
		and("not exists (select 1 from assent_sight n where n.root = h.root and n.person in (h.person, ?) and n.hidden = 0"+
			" and (n.field = h.field or h.hidden = 2 and n.field = ?))", user, process.OwnStep)
}

// inSight is a term that holds unless the instance i hides something from the viewer that which selects.
func (s Session) inSight(which string, args ...any) (string, []any) {
	if s.viewer == "" {
		return "1 = 1", nil
	}
	f := hiddenFrom(s.viewer, s.standsFor).and("h.root = i.root").and(which, args...)
	return "(i.starter = ? or not exists (select 1 from assent_sight h" + f.String() + "))", append([]any{s.viewer}, f.args...)
}

const mostSearchWords = 16

// narrow holds the instance i to a search of its title and number, and to the viewer's sight of the variables that are searched.
func (s Session) narrow(f *filter, text string, variables searches) error {
	words := strings.Fields(text)
	if len(words) > mostSearchWords {
		return flow.ErrLimit.Refuse("a search may have at most %d words", mostSearchWords).OnField("search")
	}
	for _, word := range words {
		pattern := "%" + literally.Replace(word) + "%"
		seen, args := s.inSight("(h.field = ? or i.ref <> 0)", process.TitleField)
		// A number may be held as bytes, which have no case until they are cast to text.
		f.and("(lower(cast(i.number as char(190))) like lower(?) escape '!' or lower(i.title) like lower(?) escape '!' and "+seen+")",
			append([]any{pattern, pattern}, args...)...)
	}
	for i := 0; i < len(variables) && s.viewer != ""; i++ {
		seen, args := s.inSight("h.field = ?", variables[i].name)
		f.and(seen, args...)
	}
	return process.CheckName("search", text)
}

// FileSight is which files of an instance someone may see. The zero value is all of them.
type FileSight struct {
	viewer string
	hidden []int64 // held by a hidden field
	stray  bool    // of those that are on no task, just their own and the shown are in sight
	shown  []int64
}

// FileSight finds the files that the hidden fields hold, in any scope of an outermost instance.
func (s Session) FileSight(ctx context.Context, root int64, viewer string, sight process.Sight) (FileSight, error) {
	files := FileSight{viewer: viewer, stray: sight.StrayFiles}
	if len(sight.Hidden) == 0 {
		return files, nil
	}
	for _, id := range sight.Files {
		files.shown = append(files.shown, int64(ids.Parse(id).Ref))
	}
	query := "select data from assent_variable where root = ? and name in (" + marks(len(sight.Hidden)) + ")"
	err := s.each(ctx, query, append([]any{root}, anys(sight.Hidden)...), func(rows *sql.Rows) error {
		var v any
		err := rows.Scan(stored{&v})
		files.hidden = appendFiles(files.hidden, root, v)
		return err
	})
	return files, err
}

func appendFiles(files []int64, root int64, v any) []int64 {
	switch v := v.(type) {
	case string:
		if key := ids.Parse(v); key.Root == root {
			files = append(files, int64(key.Ref))
		}
	case []any:
		for _, item := range v {
			files = appendFiles(files, root, item)
		}
	case map[string]any:
		for _, item := range v {
			files = appendFiles(files, root, item)
		}
	}
	return files
}

func (files FileSight) narrow(f *filter) *filter {
	if len(files.hidden) > 0 {
		f.and("seq not in (" + numbers(files.hidden) + ")")
	}
	if files.stray {
		f.and("(task <> 0 or actor = ? or seq in ("+numbers(append([]int64{0}, files.shown...))+"))", files.viewer)
	}
	return f
}
