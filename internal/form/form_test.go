package form_test

import (
	"encoding/json"
	"errors"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/calendar"
	"github.com/assent-bpm/assent/internal/expr"
	"github.com/assent-bpm/assent/internal/form"
)

var (
	errDown  = errors.New("the directory is down")
	shanghai = time.FixedZone("Shanghai", 8*3600)
)

// world is a form's Env, and the scope of form properties.
type world flow.Variables

func (world) Zone() *time.Location { return shanghai }

func (w world) Variable(name string) (any, bool, error) {
	v, ok := w[name]
	return v, ok, nil
}

func (world) Function(name string) (expr.Function, bool) {
	return func([]any) (any, error) { return flow.Number("7.1"), nil }, name == "rates.of"
}

func (world) Calendar(name string) (*calendar.Working, error) {
	switch name {
	case "cn":
		return calendar.NewWorking(flow.Calendar{Hours: []string{"09:00-17:00"}, Holidays: []string{"2026-10-01", "2026-10-02"}, MakeUpDays: []string{"2026-10-10"}})
	case "down":
		return nil, errDown
	}
	return nil, flow.ErrNotFound.Refuse("there is no calendar %q", name)
}

func (world) User(id string) (flow.User, error) {
	if id == "down" {
		return flow.User{}, errDown
	}
	return flow.User{ID: id, Disabled: id == "gone"}, nil
}

func (world) Department(id string) (flow.Department, bool, error) {
	return flow.Department{ID: id}, id == "sales", nil
}

func (world) HasAttachment(id flow.AttachmentID) (bool, error) { return id == "f1" || id == "f2", nil }

// loose reads JSON that is written with backticks for quotes inside texts, and single quotes around them.
func loose[T any](t *testing.T, text string) (v T) {
	t.Helper()
	decoder := json.NewDecoder(strings.NewReader(strings.NewReplacer("'", `"`, "`", "'").Replace(text)))
	decoder.UseNumber()
	if err := decoder.Decode(&v); err != nil {
		t.Fatal(text, err)
	}
	return v
}

func compile(t *testing.T, fields string) *form.Form {
	t.Helper()
	f, err := form.Compile(loose[[]flow.Field](t, "["+fields+"]"))
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func values(t *testing.T, text string) flow.Variables {
	t.Helper()
	return loose[flow.Variables](t, "{"+text+"}")
}

// outcome is the variables to set, with their exact digits, or the faults.
func outcome(t *testing.T, set flow.Variables, err error) string {
	t.Helper()
	if refusal, ok := errors.AsType[*flow.Error](err); ok && refusal.Kind == flow.ErrInvalid {
		if refusal.Fields[refusal.Field] == "" || !strings.Contains(refusal.Message, refusal.Field) {
			t.Errorf("%+v does not name its first field", refusal)
		}
		var faults []string
		for _, name := range slices.Sorted(maps.Keys(refusal.Fields)) {
			faults = append(faults, name+"!"+refusal.Fields[name])
		}
		return strings.Join(faults, " ")
	} else if err != nil {
		t.Fatal(err)
	}
	text, _ := json.Marshal(set)
	return strings.ReplaceAll(string(text[1:len(text)-1]), `"`, "'")
}

func TestEachTypeAndRule(t *testing.T) {
	for field, cases := range map[string]map[string]string{
		`'type':'money','min':'1','max':'5000'`: {
			`1`: `1`, `5000.00`: `5000.00`, `' +007.50'`: `7.50`, `''`: `null`, `0.99`: `!min`, `'.5'`: `!min`, `5000.000000000000000001`: `!max`,
			`'lots'`: `!type`, `'1,000'`: `!type`, `'NaN'`: `!type`, `'1e99999'`: `!type`, `1e99999`: `!type`, `true`: `!type`, `[1]`: `!type`,
		},
		`'type':'number','decimals':1`:                                           {`1.50`: `1.50`, `1.55`: `!decimals`, `1790000000000000123`: `1790000000000000123`, `1e1000`: `1e1000`},
		`'type':'text','required':true,'min':'2','max':'3'`:                      {`'请假条'`: `'请假条'`, `12`: `'12'`, `'a'`: `!min`, `'abcd'`: `!max`, `'  '`: `!required`, `null`: `!required`, `{}`: `!type`},
		`'type':'text','pattern':'a|b+'`:                                         {`'bb'`: `'bb'`, `''`: `''`, `'ab'`: `!pattern`, `'a\n'`: `!pattern`},
		`'type':'date','min':'2026-02-01'`:                                       {`'2026-02-01'`: `'2026-02-01'`, `'2026-01-31'`: `!min`, `'2026-02-30'`: `!type`, `20260201`: `!type`},
		`'type':'switch','required':true`:                                        {`false`: `false`, `'true'`: `!type`},
		`'type':'choice','options':[{'value':'1'}]`:                              {`1`: `'1'`, `2`: `!option`, `['1']`: `!type`},
		`'type':'user'`:                                                          {`'ann'`: `'ann'`, `'gone'`: `!notFound`, `['ann']`: `!type`},
		`'type':'user','multiple':true,'min':'2'`:                                {`['a',7]`: `['a','7']`, `['a','a']`: `!min`, `[]`: `[]`, `'a'`: `!type`, `[null]`: `!type`},
		`'type':'department'`:                                                    {`'sales'`: `'sales'`, `'moon'`: `!notFound`},
		`'type':'attachment','required':true`:                                    {`['f1']`: `['f1']`, `['f1','f9']`: `!notFound`, `[]`: `!required`},
		`'type':'multiChoice','max':'1','options':[{'value':'a'},{'value':'b'}]`: {`['b']`: `['b']`, `['a','b']`: `!max`, `['c']`: `!option`},
		`'type':'dateRange','max':'2026-12-31'`: {
			`{'from':'2026-12-31','to':'2026-12-31'}`: `{'from':'2026-12-31','to':'2026-12-31'}`, `{'from':'2026-12-31','to':'2027-01-01'}`: `!max`,
			`{'from':'2026-02-02','to':'2026-02-01'}`: `!order`, `{'from':'2026-02-02'}`: `!type`,
			`{'from':'2026-02-02','to':'2026-02-02','toHalf':'am'}`: `!type`, `{'from':'2026-02-02','to':'2026-02-02','days':0}`: `!type`,
		},
		`'type':'dateRange','halfDays':true`: {`{'from':'2026-02-02','to':'2026-02-02','fromHalf':'pm','toHalf':'am'}`: `!order`},
		`'type':'table','max':'3','columns':[{'field':'cost','type':'money','required':true},{'field':'n','type':'number','default':1}]`: {
			`[{'cost':'5'}]`: `[{'cost':5,'n':1}]`, `[{'cost':5},{}]`: `[1].cost!required`, `[{'cost':5,'x':1}]`: `[0].x!unknown`, `[5]`: `!type`,
			`[{'cost':1},{'cost':1},{'cost':1},{'cost':1}]`: `!max`,
		},
	} {
		f := compile(t, `{'field':'v',`+field+`}`)
		for sent, want := range cases {
			set, err := f.Apply(world{}, nil, values(t, `'v':`+sent), form.Submit)
			if got := strings.TrimPrefix(strings.TrimPrefix(outcome(t, set, err), "'v':"), "v"); got != want {
				t.Errorf("%s with %s: got %s, want %s", field, sent, got, want)
			}
		}
	}
}

func TestModes(t *testing.T) {
	f := compile(t, `{'field':'total','type':'money','computed':'net * 1.2','max':'120','decimals':2},
		{'field':'net','type':'money','computed':'price * count'},
		{'field':'price','type':'money','required':true}, {'field':'count','type':'number','default':1,'min':'1'},
		{'field':'why','type':'text','required':true,'shownWhen':'count > 3','max':'5'}`)
	const held = `'price':10,'count':1,'net':10,'total':12.00`
	for _, c := range []struct {
		mode                form.Mode
		current, sent, want string
	}{
		{form.Draft, ``, `'count':0`, `'count':0,'net':0,'total':0.00`},
		{form.Draft, ``, `'count':null`, `'count':null,'net':null,'total':null`},
		{form.Draft, ``, `'price':'x','colour':1`, `colour!unknown price!type`},
		{form.Submit, ``, `'price':19.99`, `'count':1,'net':19.99,'price':19.99,'total':23.99`},
		{form.Submit, ``, `'count':4`, `price!required why!required`},
		{form.Submit, ``, `'price':1,'why':'not shown'`, `why!max`},
		{form.Submit, `'count':0`, `'price':1`, `count!min`},
		{form.Submit, `'price':'set by a worker','count':1`, ``, `price!type`},
		{form.Submit, held, `'net':1`, `net!computed`},
		{form.Submit, held, `'net':'10.0','total':null`, `'net':10,'total':12.00`},
		{form.Edit, held, `'count':4`, `why!required`},
		{form.Edit, held, `'count':4,'why':'ok'`, `'count':4,'net':40,'total':48.00,'why':'ok'`},
		{form.Edit, held, `'count':4,'why':''`, `why!required`},
		{form.Edit, held, `'count':11,'why':'ok'`, `total!max`},
		{form.Edit, `'price':200,'count':1,'net':200,'total':240`, `'why':'ok'`, `'net':200,'total':240.00,'why':'ok'`},
	} {
		current := values(t, c.current)
		set, err := f.Apply(world{}, current, values(t, c.sent), c.mode)
		if got := outcome(t, set, err); got != c.want || !reflect.DeepEqual(current, values(t, c.current)) {
			t.Errorf("%+v: got %s, and left %v", c, got, current)
		}
	}
}

func TestABlankFieldDoesNotBlankASum(t *testing.T) {
	f := compile(t, `{'field':'a','type':'money'},{'field':'b','type':'money'},
		{'field':'both','type':'money','computed':'a + b'},{'field':'share','type':'money','computed':'a / b'}`)
	for sent, want := range map[string]string{`'a':5000`: `'a':5000,'both':5000,'share':null`, `'a':1,'b':0`: `share!evaluation`} {
		set, err := f.Apply(world{}, nil, values(t, sent), form.Submit)
		if got := outcome(t, set, err); got != want {
			t.Errorf("%s: got %s, want %s", sent, got, want)
		}
	}
}

func TestTables(t *testing.T) {
	f := compile(t, "{'field':'total','type':'money','computed':'sum(rows, `local`)'},"+`
		{'field':'rows','type':'table','columns':[{'field':'local','type':'money','computed':'cost * rate'},{'field':'cost','type':'money'},
			{'field':'bill','type':'attachment','required':true,'shownWhen':'cost > 100'}]},
		{'field':'rate','type':'number','computed':'rates.of(currency)'},{'field':'currency','type':'text'}`)
	current := values(t, `'currency':null,'rows':[{'cost':0.1},{'cost':200,'bill':['f1','f2']}]`)
	set, err := f.Apply(world{}, current, values(t, `'currency':'USD'`), form.Edit)
	const want = `'currency':'USD','rate':7.1,'rows':[{'cost':0.1,'local':0.71},{'bill':['f1','f2'],'cost':200,'local':1420.0}],'total':1420.71`
	if got := outcome(t, set, err); got != want || strings.Contains(outcome(t, current, nil), "local") {
		t.Errorf("got %s, and left %v", got, current)
	}
	if got := f.Attachments(set, "rows"); !slices.Equal(got, []flow.AttachmentID{"f1", "f2"}) {
		t.Errorf("attachments: %v", got)
	}
	if shown, err := f.Shown(world{}, set); err != nil || !shown["rows"] || shown["rows[0].bill"] || !shown["rows[1].bill"] {
		t.Errorf("shown: %v %v", shown, err)
	}
	set, err = f.Apply(world{}, nil, values(t, `'currency':'USD','rows':[{'cost':101,'local':1}]`), form.Submit)
	if got := outcome(t, set, err); got != `rows[0].bill!required rows[0].local!computed` {
		t.Errorf("got %s", got)
	}
}

func TestWorkingDays(t *testing.T) {
	for _, c := range []struct{ calendar, span, want string }{
		{"", `'from':'2026-09-28','to':'2026-10-11'`, "10"},
		{", `cn`", `'from':'2026-09-28','to':'2026-10-11'`, "9"},
		{"", `'from':'2026-10-02','fromHalf':'pm','to':'2026-10-05','toHalf':'am'`, "1"},
		{"", `'from':'2026-10-03','fromHalf':'pm','to':'2026-10-05','toHalf':'pm'`, "1"},
		{"", `'from':'2026-10-05','to':'2026-10-05','toHalf':'am'`, "0.5"},
		{"", `'from':'2026-10-03','to':'2026-10-04','toHalf':'am'`, "0"},
	} {
		f := compile(t, `{'field':'off','type':'dateRange','halfDays':true},{'field':'days','type':'number','computed':'workingDays(off`+c.calendar+`)'}`)
		if set, err := f.Apply(world{}, nil, values(t, `'off':{`+c.span+`}`), form.Submit); err != nil || set["days"] != flow.Number(c.want) {
			t.Errorf("%+v: got %v %v", c, set["days"], err)
		}
	}
}

func TestCalendarDays(t *testing.T) {
	f := compile(t, `{'field':'off','type':'dateRange','halfDays':true},{'field':'days','type':'number','computed':'calendarDays(off)'}`)
	for span, want := range map[string]flow.Number{
		`'from':'2028-02-26','to':'2028-03-01'`:                 "5",
		`'from':'2026-10-03','to':'2026-10-04','toHalf':'am'`:   "1.5",
		`'from':'2026-10-03','fromHalf':'pm','to':'2026-10-03'`: "0.5",
		`'from':'2000-01-01','to':'2399-12-31'`:                 "146097",
	} {
		if set, err := f.Apply(world{}, nil, values(t, `'off':{`+span+`}`), form.Submit); err != nil || set["days"] != want {
			t.Errorf("%s: got %v %v", span, set["days"], err)
		}
	}
}

func TestAFailureOfTheHostBlamesNoField(t *testing.T) {
	f := compile(t, "{'field':'who','type':'user'},{'field':'off','type':'dateRange'},{'field':'n','type':'number','computed':'workingDays(off, `down`)'}")
	for _, sent := range []string{`'who':'down'`, `'off':{'from':'2026-10-05','to':'2026-10-05'}`} {
		if _, err := f.Apply(world{}, nil, values(t, sent), form.Submit); !errors.Is(err, errDown) || errors.Is(err, flow.ErrInvalid) {
			t.Errorf("%s: got %v", sent, err)
		}
	}
}

func TestValuesFromGo(t *testing.T) {
	f := compile(t, `{'field':'day','type':'date'},{'field':'n','type':'number'},{'field':'who','type':'user','multiple':true}`)
	set, err := f.Apply(world{}, nil, flow.Variables{"day": time.Date(2026, 1, 1, 20, 0, 0, 0, time.UTC), "n": 2.5, "who": []string{"ann"}}, form.Submit)
	if got := outcome(t, set, err); got != `'day':'2026-01-02','n':2.5,'who':['ann']` {
		t.Error(got)
	}
}

func TestFaultyDesigns(t *testing.T) {
	for fields, want := range map[string]string{
		`{'field':'a','type':'txt'}`:                                                                `field "a": its type "txt" is not one of`,
		`{'field':'a.b','type':'text'}`:                                                             `without a dot`,
		`{'field':'a','type':'text'},{'field':'a','type':'text'}`:                                   `used twice`,
		`{'field':'a','type':'number','pattern':'x'}`:                                               `takes no pattern`,
		`{'field':'a','type':'text','pattern':'a)|(b'}`:                                             `pattern is not valid`,
		`{'field':'a','type':'number','min':'2','max':'1'}`:                                         `min is above its max`,
		`{'field':'a','type':'date','min':'1'}`:                                                     `must be a date`,
		`{'field':'a','type':'user','min':'1'}`:                                                     `needs multiple`,
		`{'field':'a','type':'choice'}`:                                                             `needs options`,
		`{'field':'a','type':'number','default':0,'min':'1'}`:                                       `its default is not valid`,
		`{'field':'a','type':'number','shownWhen':'b > 1'}`:                                         `reads "b", which is not a field`,
		`{'field':'a','type':'number','computed':'1 +'}`:                                            `computed, 1 +,`,
		`{'field':'t','type':'table','columns':[{'field':'c'}]}`:                                    `field "t.c"`,
		`{'field':'a','type':'number','computed':'b'},{'field':'b','type':'number','computed':'a'}`: `a needs b needs a`,
		"{'field':'a','type':'number','computed':'sum(t, `c`)'},{'field':'t','type':'table','columns':[{'field':'c','type':'number','computed':'a'}]}": `a needs t needs a`,
		"{'field':'a','type':'number','computed':'sum(t, `d`)'},{'field':'t','type':'table','columns':[{'field':'c','type':'number'}]}":                `"d", which is not a column`,
	} {
		if _, err := form.Compile(loose[[]flow.Field](t, "["+fields+"]")); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", fields, err, want)
		}
	}
}
