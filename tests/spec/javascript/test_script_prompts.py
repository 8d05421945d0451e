import json

import pytest

from gate.core.errors import ConfigError

OTHERS = {
    "tsconfig.json": '{"extends": "./base", /* a */ "include": ["**/*.ts",],}',
    "base.json": '{"compilerOptions": {"paths": {"@/*": ["./src/*"]}}} // b',
    "src/lib/index.ts": "export * from './texts.js'; export { default as tone } from './tone'",
    "src/lib/texts.ts": "const own = 'Be kind.'; export { own as rules }",
    "src/lib/tone.js": "export default 'dry'",
    "src/old.cjs": "module.exports = { old: 'Old' }",
    "src/kinds.json": '{"kinds": [{"id": "a"}, {"id": "b"}]}',
    "src/note.md": "A note",
}


def using(workspace, code, key="P", **variables):
    workspace.files |= OTHERS | {"src/a.ts": code}
    source = f"src/a.ts#{key}" if key else "src/a.ts"
    return workspace.edit("gate.yml", "prompt.md", f"{source}\n    variables: {json.dumps(variables)}")


def shop(workspace):
    return workspace.load().agents["shop"]


@pytest.mark.parametrize(
    ("code", "text"),
    [
        (r"const P: string = 'é\n' + `\`${1 + 2}\u{1F33F}\ud83c\udf3f\${a}` as const", "é\n`3🌿🌿${a}"),
        ("export const P = " + " +\n".join(["'a'"] * 1000), "a" * 1000),
        ("const P = [4, 0.125, 1.005].map((n) => (Number.isInteger(n) ? n : n.toFixed(2))).join(' ')", "4 0.13 1.00"),
        ("const on = false; const P = [' a ', on && 'b', null, 'c'].filter(Boolean).join('-').trim()", "a -c"),
        ("let P = 'a'; const b = P; P += b; for (const [k, v] of Object.entries({x: 1})) P += k + v", "aax1"),
        ("const l = ['a']; l.push('b'); let P = ''; l.forEach((x, i) => { P += `${i}${x}` })", "0a1b"),
        ("enum E { A = 'a' }; class C { static readonly B = E.A + 'b' }; const { B: P } = C", "ab"),
        ("import dedent from 'dedent'; const P = dedent`\n    a\n      ${'b'}\n  `", "a\n  b"),
        ("import { dedent } from 'ts-dedent'; const P = dedent`\n  a\n    ${'b\\nc'}\n`", "a\n  b\n  c"),
        ("const P = 'a  {x} b'.replace(/\\s+/g, ' ').replace('{x}', JSON.stringify({k: [1]}))", 'a {"k":[1]} b'),
        ("import { rules, tone as t } from '@/lib'; const P = rules + t + require('./old.cjs').old", "Be kind.dryOld"),
        ("import d from './kinds.json'; const P = `${d.kinds.length}: ${d.kinds.map(k => k.id)}`", "2: a,b"),
        (
            "import fs from 'fs'; import { join } from 'node:path';"
            "const P = fs.readFileSync(join(process.cwd(), 'src', 'note.md'), 'utf8')",
            "A note",
        ),
        ("const P = 'top'; function f() { let P = 'a'; P += 'b' }", "top"),
        ("async function f(r) { if (!r.ok) return; try { let P = 'a'; P += 'b'; await g(P) } catch {} }", "ab"),
        (
            "function P(a = 'x', b?: string) { switch (a) { case 'x': return b?.trim() ?? a; default: return 'no' } }",
            "x",
        ),
    ],
    ids=lambda value: value[:30],
)
def test_a_text_is_read(workspace, code, text):
    assert shop(using(workspace, code)).prompt == text


@pytest.mark.parametrize(
    ("code", "key"),
    [
        ("export default { a: { 'b': ['Hi'] } }", "default.a.b.0"),
        ("import { Agent } from 'x'; const a = new Agent({ model: m(), instructions: () => 'Hi' })", "a.instructions"),
        ("function f() { const p = 'No' }\nexport const g = () => { const p = 'Hi' }", "g.p"),
    ],
)
def test_a_key_can_be_a_path(workspace, code, key):
    assert shop(using(workspace, code, key)).prompt == "Hi"


def test_variables_are_a_functions_arguments_and_stand_in_for_the_unknown(workspace):
    code = """
        import { rules } from './lib/texts';
        const where = (hints: Hints) => `in ${hints.city}`;
        export const P = async ({ model, hints }: Options) => {
          let found = '';
          try { found = await search() } catch {}
          if (model.includes('small')) return rules;
          return `${rules} ${where(hints)} ${found} ${new Date().getFullYear()} ${process.env.SHOP}`;
        };"""
    variables = {"model": "big", "hints": {"city": "Oslo"}, "found": "x", "new Date().getFullYear()": 2030, "SHOP": "F"}
    agent = shop(using(workspace, code, **variables))
    assert (agent.prompt, agent.prompt_files) == ("Be kind. in Oslo x 2030 F", ("src/a.ts", "src/lib/texts.ts"))


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("const P = (name) => `Hi ${name}`", "`name` is an argument | Add `name` to"),
        ("const P = ({ user }) => `Hi ${user.age}`", "Add `user.age` to"),
        ("const day = new Date().toISOString(); const P = `On ${day}`", "Add `day` to"),
        ("let P = 'a'; if (process.env.VIP) P += 'b'", "Add `VIP` to"),
        ("let P = 'a'; export function set(x) { P = x }", "other code changes `P`"),
        ("var P = 'a'; if (vip) { var P = 'b' }", "other code changes `P`"),
        ("let P = 'a'; while (more()) P += 'b'", "`P` is changed as it runs"),
        ("const l = ['a'], m = l; if (x()) m.push('b'); const P = l.join()", "Add `x()` to"),
        ("const l = ['a']; l.reverse(); const P = l.join()", "`l` is changed as it runs"),
        ("const l = ['a']; function add(m) { m.push('b') }; if (x) add(l); const P = l.join()", "Add `x` to"),
        ("const l = []; load().forEach(x => l.push(x)); const P = l.join()", "cannot be known"),
        ("const o = { a: 'a', ...more }; const P = o.a", "Add `more` to"),
        ("function P() { try { return load() } catch {} return 'a' }", "`try` statement"),
        ("const o = {}; const P = `${o.a}`", "`o.a` is undefined"),
        ("import { t } from 'i18n'; const P = t`a`", "`t` comes from `i18n`"),
        ("import { P } from './gone'", "the import `./gone` is not in the repository"),
        ("import { P } from './a'; export { P }", "cannot be known"),
        ("import fs from 'fs'; const P = fs.readFileSync('../../outside.txt')", "not in the repository"),
        ("const P = 'a' + ;", "its syntax cannot be read"),
        ("const P = 5", "it is not a string"),
        ("const P = () => P()", "nested too deeply"),
        ("let P = 'ab';" + "P += P;" * 60, "grows too large"),
        ("function f() { const P = 'a' } function g() { const P = 'b' }", "has more than one `P`"),
        ("const p = 'a'", "has no `P` | Did you mean `p`?"),
    ],
    ids=lambda value: value[:30],
)
def test_what_is_not_certain_is_refused(workspace, code, words):
    assert words in using(workspace, code, user={"name": "Ann"}).mistake()


def test_a_refusal_has_the_line_of_its_cause(workspace):
    assert using(workspace, "\n" * 300 + "const a = f();\nconst P = `${a}`").mistake().startswith("src/a.ts:301: ")


def test_a_script_is_never_sent_whole(workspace):
    assert "is code, not a prompt" in using(workspace, "export const systemPrompt = 'Hi'", None).mistake()


@pytest.mark.parametrize(
    ("code", "key", "change"),
    [
        ("import { ask } from 'x'; ask({ system: 'Hi' })", "ask.system", "; ask({})"),
        ("const m = [{ content: 'Hi' }, ...old]; function f() { m.push(1) }", "m.0.content", "; m.shift()"),
        ("class A { constructor() { this.p = 'Hi' } f() { g() } }", "A.p", "; this.p += 'x'"),
        ("class A { private p = 'Hi'; f() { g() } }", "A.p", "; this.p = 'x'"),
    ],
)
def test_a_value_with_no_name_of_its_own_is_read_unless_it_may_be_another(workspace, code, key, change):
    assert shop(using(workspace, code, key)).prompt == "Hi"
    workspace.files["src/a.ts"] = code.replace("g()", f"g(){change}") if "g()" in code else code + change
    with pytest.raises(ConfigError):
        workspace.load()
