package expr_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/expr"
	"github.com/assent-bpm/assent/internal/value"
)

const sample = `{"n":5, "amount":1000.10, "s":"a-b-c", "nil":null, "title":"${n}", "users":["ann","bob"],
	"form":{"class":"3B","days":"2"}, "due":{"$date":"2026-01-05T09:00:00Z"}, "sent":"2026-01-05T16:30:00+08:00"}`

func TestResults(t *testing.T) {
	s := scopeOf(t, sample)
	for text, want := range map[string]string{
		`${amount}`:                        `1000.10`,
		`¥${amount}`:                       `"¥1000.10"`,
		`${amount - amount}`:               `0.0`,
		`${-1.5 * 0}`:                      `0.0`,
		`${'007' + 0}`:                     `7`,
		`${1e-20 + 1}`:                     `1.00000000000000000001`,
		`${title}`:                         `"${n}"`,
		`${form['class']}`:                 `"3B"`,
		`${form.values()}`:                 `["3B","2"]`,
		`${form.get('days').asInt()}`:      `2`,
		`${users.contains('an')}`:          `false`,
		`${due > sent}`:                    `true`,
		`${sent < '2026-01-05T09:00:00Z'}`: `true`,
		`${sent == '2026-01-05T08:30Z'}`:   `true`,
		`${var:eq(due, '2026-01-05T10:00:00+01:00')}`: `true`,
		`${due != ''}`:                                                                 `true`,
		`${due.after(sent) && sent.before(due)}`:                                       `true`,
		`${(due.time - sent.getTime()) / 60000}`:                                       `30.0`,
		`${due.plusDays(2).minusHours(1)}`:                                             `{"$date":"2026-01-07T08:00:00Z"}`,
		`by ${due}`:                                                                    `"by 2026-01-05T09:00:00Z"`,
		`${s.replaceAll('(\\w)-(\\w)', '$2\\$$1')}`:                                    `"b$a-c"`,
		`${s.replaceFirst('-', '')}`:                                                   `"ab-c"`,
		`${'ab'.matches('a|ab')}`:                                                      `true`,
		`${'ab'.split('')}${''.split(',').size()}`:                                     `"[a, b]1"`,
		`${',a'.split(',')}`:                                                           `["","a"]`,
		`${'👍好'.indexOf('好')}${'👍好'.substring(2)}`:                                     `"2好"`,
		`${'👍' < '！'}`:                                                                 `true`,
		`${n > 1 ? s : var:get(n)}`:                                                    `"a-b-c"`,
		`${var:empty(nil) && var:contains(users, 'ann')}`:                              `true`,
		`${amount.multiply(2).subtract(n).add(1).negate().abs()}`:                      `1996.2`,
		`${amount.divide(2).toPlainString()} ${n.negate().signum()}`:                   `"500.05 -1"`,
		`${users.containsAll(users.subList(0, 1))} ${users.containsAll(s.split('-'))}`: `"true false"`,
		`${'a,,'.split(',', -1).size()}${s.split('-', 2)}`:                             `"3[a, b-c]"`,
		`${'研发'.matches('[\\u4e00-\\u9fa5]\\p{IsHan}')}`:                               `true`,
		`${form.path('days').asInt(7)} ${form.path('no').path(0).asInt(7)}`:            `"2 7"`,
		`${form.path('no').asBoolean() || form.hasNonNull('no')}`:                      `false`,
		`${users.path(1).textValue()} ${users.path(2).isMissingNode()}`:                `"bob true"`,
		`${'2026-01-30'.plusDays(3)} ${'2026-01-05T09:00'.minusWeeks(1)}`:              `"2026-02-02 2025-12-29T09:00"`,
		`${'2026-01-05'.isBefore('2026-01-06')}`:                                       `true`,
		`${execution.id}`:                                                              `"the id"`,
		`${execution != null}`:                                                         `true`,
	} {
		if got, err := outcome(text, s); got != want {
			t.Errorf("%s = %s (%v); want %s", text, got, err, want)
		}
	}
}

func TestCompileErrors(t *testing.T) {
	for text, want := range map[string]string{
		`${days >> 3}`:        `has an unexpected ">" at column 9`,
		"${a &&\n  b = 1}":    `has an unexpected "=" at line 2, column 5: compare with ==`,
		`${a AND b}`:          `has an unexpected "AND" at column 5: write and in lower case`,
		`${结果 == ‘同意’}`:       `has an unexpected "‘" at column 9: write the plain quote ' or " in place of the full-width one`,
		`${（天数 > 3）}`:         `has an unexpected "（" at column 3: write the plain ( in place of the full-width one`,
		`to ${a`:              `has no "}" to close the expression at column 4`,
		`${a +`:               `ends too soon at column 6`,
		`${'a}`:               `has a quote that is never closed at column 3`,
		`${a} #{b}`:           `mixes ${...} with #{...} at column 6`,
		`${var:eq(a)}`:        `gives var:eq the wrong number of arguments at column 3`,
		`${vars:nope(a)}`:     `calls the unknown function var:nope at column 3`,
		`${''.getClass()}`:    `uses Java reflection (getClass) at column 6: an expression can only read data and call registered functions`,
		`${s.class.name}`:     `uses Java reflection (.class) at column 5: write ['class'] for a field of that name`,
		`${1e99999999999999}`: `has a number of more than 1000 digits at column 3`,
		"${'\xff'}":           `is not UTF-8 text`,
	} {
		if _, err := expr.Compile(text); err == nil || err.Error() != want {
			t.Errorf("%s: %v\nwant: %s", text, err, want)
		}
	}
}

func TestEvaluationErrors(t *testing.T) {
	s := scopeOf(t, sample)
	for text, want := range map[string]string{
		`${days > 3}`:                      `the variable "days" is not set`,
		`${s > 3}`:                         `the text "a-b-c" is not a number`,
		`${n && true}`:                     `the number 5 is neither true nor false`,
		`${n % 0.0}`:                       `divides by zero`,
		`${due > '2026-01-01'}`:            `cannot be compared with the text "2026-01-01"`,
		`${'2026-01-05'.isBefore(due)}`:    `has no zone`,
		`${'2026-01-05'.getTime()}`:        `has no zone`,
		`${users.size}`:                    `its length is size()`,
		`${s.size()}`:                      `has no method size()`,
		`${s.trim(1)}`:                     `wrong number of arguments`,
		`${s.replaceAll('a', '$1')}`:       `names no group`,
		`${s.matches('(')}`:                `missing closing )`,
		`${due.plusDays(999999999999999)}`: `outside the years`,
		`${rates.limit(n)}`:                `the function "rates.limit" is not registered`,
		`${execution}`:                     `not data`,
		`x${execution}`:                    `not data`,
	} {
		if _, err := compile(t, text).Eval(s); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v\nwant in it: %s", text, err, want)
		}
	}
	for _, text := range []string{`${days}`, `in ${s.concat(days)}`, `${days.size()}`} {
		_, err := compile(t, text).Eval(s)
		if unknown, ok := errors.AsType[*expr.UnknownVariableError](err); !ok || unknown.Name != "days" {
			t.Errorf("%s: %v; want days to be unknown", text, err)
		}
	}
}

func TestHostFunctions(t *testing.T) {
	s := scopeOf(t, sample)
	echo := func(args []any) (any, error) { return args, nil }
	s.functions = map[string]expr.Function{
		"f": echo, "ns:f": echo, "rates.limit": echo, "users.size": echo,
		"refuse":            func([]any) (any, error) { return nil, &flow.BPMNError{Code: "over"} },
		"com.acme.Listener": func(args []any) (any, error) { return args[0].(expr.Object).Property("id") }, //nolint:forcetypeassert // a panic fails the test
	}
	for text, want := range map[string]string{
		`${f()}`: `[]`, `${ns:f(n, 'x')[1]}`: `"x"`, `${rates.limit(n + 1)}`: `[6]`, `${users.size()}`: `[]`, `${false ? n : f(1)}`: `[1]`,
	} {
		if got, err := outcome(text, s); got != want {
			t.Errorf("%s = %s (%v); want %s", text, got, err, want)
		}
	}
	if got, err := expr.CallOf("com.acme.Listener", "execution", nil).Eval(s); got != "the id" {
		t.Errorf("the listener gave %v, %v", got, err)
	}
	_, err := compile(t, `${1 + refuse()}`).Eval(s)
	if thrown, ok := errors.AsType[*flow.BPMNError](err); !ok || thrown.Code != "over" {
		t.Errorf("the function's error became %v", err)
	}
}

func TestNames(t *testing.T) {
	e := compile(t, `${rates.limit(dept) + f(a[i].b) + users.size() + task:get(a).n} ${var:get(x)}${var:get('y')}${execution.go((z))}`)
	if got, want := e.Variables(), []string{"a", "dept", "execution", "i", "users", "x", "y", "z"}; !slices.Equal(got, want) {
		t.Errorf("the variables are %v; want %v", got, want)
	}
	if got, want := e.Functions(), []string{"f", "rates.limit", "task:get"}; !slices.Equal(got, want) {
		t.Errorf("the functions are %v; want %v", got, want)
	}
}

func TestTemplates(t *testing.T) {
	s := scopeOf(t, sample)
	parts, err := compile(t, `/to/${'a b'}${nil}?\${n}`).Parts(s)
	if want := []expr.Part{{"/to/", true}, {"a b", false}, {"", false}, {"?${n}", true}}; err != nil || !slices.Equal(parts, want) {
		t.Errorf("the parts are %v, %v; want %v", parts, err, want)
	}
	for text, want := range map[string]bool{"": true, "plain": true, `\${n}`: true, `${'n'}`: false, `a ${n}`: false} {
		if e := compile(t, text); e.IsLiteral() != want || e.Source() != text {
			t.Errorf("%s: literal is %v, and the source %s", text, e.IsLiteral(), e.Source())
		}
	}
	if got, err := expr.Constant(" ${n} ").Text(s); got != " ${n} " {
		t.Errorf("the constant gave %q, %v", got, err)
	}
}

func TestCompileBare(t *testing.T) {
	e, err := expr.CompileBare(" n > 3 ")
	if err != nil {
		t.Fatal(err)
	}
	if got, err := e.Eval(scopeOf(t, sample)); !expr.Equal(got, true) {
		t.Errorf("it gave %v, %v", got, err)
	}
	for _, text := range []string{"", "n }", "n n", "${n}"} {
		if _, err := expr.CompileBare(text); err == nil {
			t.Errorf("%q compiled", text)
		}
	}
}

func TestLongChainsAreNotNesting(t *testing.T) {
	const links = flow.MaxTokens / 10
	s := scopeOf(t, sample)
	for text, want := range map[string]string{
		"0" + strings.Repeat("+1", links):                                                 "10000",
		strings.Repeat("false||", links) + "true":                                         "true",
		strings.Repeat("n<0?1:", links) + "2":                                             "2",
		"s" + strings.Repeat(".trim()", links):                                            `"a-b-c"`,
		strings.Repeat("(", flow.MaxNesting) + "n" + strings.Repeat(")", flow.MaxNesting): "5",
	} {
		if got, err := outcome("${"+text+"}", s); got != want {
			t.Errorf("%.20s... = %s (%v); want %s", text, got, err, want)
		}
	}
}

func TestLimits(t *testing.T) {
	s := &scope{variables: map[string]any{"big": strings.Repeat("x", 3<<20)}}
	texts := []string{
		`${big}${big}`, `${big.concat(big)}`, `${big.replace('x', big)}`, `${big.replaceAll('.+', '$0$0')}`,
		`${big.split('')}`, `${big.matches(big)}`, `${1e900 * 1e900}`, `${1e-900 * 1e-900}`, `${'1e9999' > 1}`,
		"${big" + strings.Repeat(".concat('')", 30) + "}",
		"${0" + strings.Repeat("+1", flow.MaxTokens/2) + "}", strings.Repeat("${1}", flow.MaxTokens),
	}
	for _, opening := range []string{"(", "!", "f(", "a[", "a?", "a.b("} {
		texts = append(texts, "${"+strings.Repeat(opening, 100_000))
	}
	for _, text := range texts {
		if _, err := outcome(text, s); !errors.Is(err, flow.ErrLimit) {
			t.Errorf("%.40s: %v; want a limit", text, err)
		}
	}
}

func FuzzExpression(f *testing.F) {
	for _, text := range []string{
		`${n > 3 && !empty users ? amount / 7 % 1e-3 : -form.days}`, `a #{users[n - 4].substring(1)} \#{`,
		`${s.replaceAll('(a)|b', '$1').split('')[0].charAt(0)}`, `${var:gte(due, sent)}${due.plusDays(n).time}`,
		`${execution.getVariable('form').getOrDefault("x", amount.intValue())}`,
	} {
		f.Add(text)
	}
	s := scopeOf(f, sample)
	f.Fuzz(func(t *testing.T, text string) {
		e, err := expr.Compile(text)
		if err != nil {
			return
		}
		v, err := e.Eval(s)
		if err != nil {
			return
		}
		if normal, err := value.Normal(v); err != nil || !expr.Equal(v, normal) {
			t.Fatalf("%#v is not a normal value: %v", v, err)
		}
	})
}

func BenchmarkEval(b *testing.B) {
	s := scopeOf(b, sample)
	for name, text := range map[string]string{
		"integer": `${n > 3 && s == 'a-b-c'}`, "money": `${amount * 1.13 >= 1000}`, "template": `Leave for ${users[0]}, ${n} days`,
	} {
		e := compile(b, text)
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if _, err := e.Eval(s); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
