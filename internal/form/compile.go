package form

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/cockroachdb/apd/v3"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/expr"
	"github.com/assent-bpm/assent/internal/value"
)

// DesignError is a fault in how a field is written.
type DesignError struct {
	At      []int  // the field's position, and then its column's
	Name    string // as in rows.cost
	Label   string // of the field or column, or else its name
	Code    string // as in [flow.Problem]
	Message string
}

func (e *DesignError) Error() string { return fmt.Sprintf("field %.200q: %s", e.Name, e.Message) }

// Compile checks a form. Its error is a [*DesignError].
func Compile(fields []flow.Field) (*Form, error) {
	var used tally
	top, err := compileGroup(fields, &used)
	if err == nil {
		err = top.link(nil)
	}
	if err != nil {
		return nil, err
	}
	return &Form{written: fields, top: top, used: used}, nil
}

// coded says which rule of a field an error is about, unless that is known.
func coded(code string, err error) error {
	if _, known := errors.AsType[*DesignError](err); known || err == nil {
		return err
	}
	return &DesignError{Code: code, Message: err.Error()}
}

// blame puts an error down to a field, which may be the table around the column at fault.
func blame(at int, f *field, err error) error {
	fault, _ := errors.AsType[*DesignError](coded("badField", err))
	if fault.At == nil {
		fault.Name, fault.Label = f.Name, cmp.Or(f.Label, f.Name)
	} else {
		fault.Name = f.Name + "." + fault.Name
	}
	fault.At = append([]int{at}, fault.At...)
	return fault
}

func compileGroup(written []flow.Field, used *tally) (*group, error) {
	g := &group{named: make(map[string]*field, len(written))}
	for i, w := range written {
		f := &field{Field: w}
		err := f.compile(used)
		switch {
		case g.named[w.Name] != nil:
			err = coded("fieldTwice", errors.New("its name is used twice"))
		case i == mostFields:
			err = fmt.Errorf("a form or table has at most %d fields", mostFields)
		}
		if err != nil {
			return nil, blame(i, f, err)
		}
		g.fields, g.named[w.Name] = append(g.fields, f), f
	}
	return g, nil
}

// rulesOf lists the rules that each type takes, beside those that all do.
var rulesOf = map[flow.FieldType]string{
	flow.TextField:        "min max pattern computed",
	flow.LongTextField:    "min max pattern computed",
	flow.NumberField:      "min max decimals computed",
	flow.MoneyField:       "min max decimals computed",
	flow.DateField:        "min max computed",
	flow.DateRangeField:   "min max halfDays",
	flow.ChoiceField:      "options computed",
	flow.MultiChoiceField: "min max options computed",
	flow.SwitchField:      "computed",
	flow.UserField:        "min max multiple computed",
	flow.DepartmentField:  "min max multiple computed",
	flow.AttachmentField:  "min max",
	flow.TableField:       "min max columns",
}

func (f *field) compile(used *tally) (err error) {
	used.fields, used.options = used.fields+1, used.options+len(f.Options)
	if f.Name == "" || utf8.RuneCountInString(f.Name) > flow.MaxNameLength || strings.ContainsAny(f.Name, ".[]") {
		return coded("fieldName", fmt.Errorf("it needs a name of 1 to %d characters, without a dot or square bracket", flow.MaxNameLength))
	}
	if err := cmp.Or(f.checkRulesFit(), coded("fieldBounds", f.compileBounds()), coded("fieldPattern", f.compilePattern(used)),
		coded("fieldOptions", f.compileOptions()), coded("fieldColumns", f.compileColumns(used))); err != nil {
		return err
	}
	if f.shownWhen, err = compileRule("shownWhen", f.ShownWhen); err != nil {
		return coded("fieldShown", err)
	}
	if f.computed, err = compileRule("computed", f.Computed); err != nil {
		return coded("fieldFormula", err)
	}
	return coded("fieldDefault", f.compileDefault(used))
}

func (f *field) checkRulesFit() error {
	rules, known := rulesOf[f.Type]
	if !known {
		return fmt.Errorf("its type %.40q is not one of text, longText, number, money, date, dateRange, choice, multiChoice, "+
			"switch, user, department, attachment and table", f.Type)
	}
	for _, rule := range []struct {
		name string
		set  bool
	}{
		{"min", f.Min != ""}, {"max", f.Max != ""}, {"decimals", f.Decimals != nil}, {"pattern", f.Pattern != ""},
		{"options", len(f.Options) > 0}, {"multiple", f.Multiple}, {"halfDays", f.HalfDays},
		{"columns", len(f.Columns) > 0}, {"computed", f.Computed != ""},
	} {
		if rule.set && !slices.Contains(strings.Fields(rules), rule.name) {
			return fmt.Errorf("a %s field takes no %s", f.Type, rule.name)
		}
	}
	if f.Decimals != nil && (*f.Decimals < 0 || *f.Decimals > mostDecimals) {
		return fmt.Errorf("decimals must be from 0 to %d", mostDecimals)
	}
	return nil
}

func (f *field) compileBounds() (err error) {
	if f.least, err = f.bound("min", f.Min); err != nil {
		return err
	}
	if f.most, err = f.bound("max", f.Max); err != nil {
		return err
	}
	if f.least != nil && f.most != nil && f.least.Cmp(f.most) > 0 {
		return errors.New("its min is above its max")
	}
	return nil
}

func (f *field) bound(rule, text string) (bound *apd.Decimal, err error) {
	switch {
	case text == "":
	case f.Type == flow.DateField || f.Type == flow.DateRangeField:
		date, err := time.Parse(time.DateOnly, text)
		if err != nil {
			return nil, fmt.Errorf("%s must be a date such as 2026-10-01", rule)
		}
		bound = apd.New(date.Unix(), 0)
	case f.isNumeric():
		number, ok := asNumber(text)
		if !ok {
			return nil, fmt.Errorf("%s must be a number", rule)
		}
		bound = decimal(number)
	case !f.isText() && !f.isList():
		return nil, fmt.Errorf("%s counts the items of a list, so it needs multiple: true", rule)
	default:
		count, err := expr.Int(text)
		if err != nil || count < 0 {
			return nil, fmt.Errorf("%s must be a whole number, 0 or more", rule)
		}
		bound = apd.New(int64(count), 0)
	}
	return bound, nil
}

func (f *field) compilePattern(used *tally) error {
	if f.Pattern == "" {
		return nil
	}
	// Alone first, so that a pattern cannot close the group around it.
	parsed, err := syntax.Parse(f.Pattern, syntax.Perl)
	if err == nil {
		if used.patternSteps += patternSteps(parsed); used.patternSteps > mostPatternSteps {
			return fmt.Errorf("the patterns of the form are longer than %d with their repeats written out; bound a length with max, and not with {n}", mostPatternSteps)
		}
		f.pattern, err = regexp.Compile(`^(?:` + f.Pattern + `)$`)
	}
	if err != nil {
		return fmt.Errorf("its pattern is not valid: %.200s", strings.TrimPrefix(err.Error(), "error parsing regexp: "))
	}
	return nil
}

func (f *field) compileOptions() error {
	if f.Type != flow.ChoiceField && f.Type != flow.MultiChoiceField {
		return nil
	}
	if len(f.Options) == 0 {
		return errors.New("it needs options")
	}
	f.options = make(map[string]bool, len(f.Options))
	for _, option := range f.Options {
		if option.Value == "" || f.options[option.Value] {
			return fmt.Errorf("its option %.60q is empty or given twice", option.Value)
		}
		f.options[option.Value] = true
	}
	return nil
}

func (f *field) compileColumns(used *tally) (err error) {
	switch {
	case f.Type != flow.TableField:
	case len(f.Columns) == 0:
		return errors.New("it needs columns")
	case slices.ContainsFunc(f.Columns, func(column flow.Field) bool { return column.Type == flow.TableField }):
		return errors.New("a table cannot hold a table")
	default:
		f.columns, err = compileGroup(f.Columns, used)
	}
	return err
}

func compileRule(rule, source string) (e *expr.Expression, err error) {
	if source != "" {
		if e, err = expr.CompileBare(source); err != nil {
			return nil, fmt.Errorf("%s, %.200s, %w", rule, source, err)
		}
		e = e.Given(sumFunction, workingDaysFunction, calendarDaysFunction)
	}
	return e, nil
}

func (f *field) compileDefault(used *tally) (err error) {
	if f.Default == nil {
		return nil
	}
	if f.computed != nil {
		return errors.New("it is computed, so it takes no default")
	}
	if f.Default, err = value.Normal(f.Default); err != nil {
		return fmt.Errorf("its default is not valid: %w", err)
	}
	r := &record{pass: &pass{cells: used.defaultCells}, values: map[string]any{}}
	r.values[f.Name] = r.typed(f, f.Default)
	used.defaultCells = r.cells
	if f.Default = r.values[f.Name]; !isEmpty(f.Default) {
		r.checkValue(f)
	}
	if err := r.refusal(); err != nil {
		return fmt.Errorf("its default is not valid: %w", err)
	}
	return nil
}
