//! The parts that need no compiler. tests/solutions/lines.rs runs the whole search.

use super::change::Slip;
use super::scope::{Scopes, Sort};
use super::syntax::{Grammar, Tree};
use super::{operators, probes, schema};

/// Each program that one change makes of `code`, with the line that it blames.
fn changed(code: &str, grammar: Grammar) -> Vec<(String, usize, Slip)> {
    let tree = Tree::parse(code, grammar).unwrap();
    let scopes = Scopes::of(&tree);
    let changes = operators::propose(&tree, &scopes, &["D".into(), "L".into()]);
    changes
        .iter()
        .filter_map(|change| Some((change.applied(code)?, change.line, change.slip)))
        .collect()
}

/// Makes each slip in `right`, and expects a change that gives `right` back and blames that line.
#[track_caller]
fn assert_undone(right: &str, grammar: Grammar, slips: &[(&str, &str, usize)]) {
    for &(meant, written, line) in slips {
        assert!(right.contains(meant), "{meant}");
        let changes = changed(&right.replacen(meant, written, 1), grammar);
        let lines: Vec<_> =
            changes.iter().filter(|(text, ..)| text == right).map(|(_, line, _)| *line).collect();
        assert!(lines.contains(&line), "{written:?} for {meant:?} is undone on lines {lines:?}");
    }
}

const PYTHON: &str = "\
n = int(input())
board = [[0] * n for _ in range(n)]
r, c, d, time = 0, 0, 0, 0
dr, dc = [0, 1, 0, -1], [1, 0, -1, 0]
while True:
    time += 1
    nr, nc = r + dr[d], c + dc[d]
    if nr < 0 or nc < 0 or board[nr][nc] == 2:
        break
    if input() == 'L':
        d = (d + 3) % 4
    board[nr][nc] = 2
    r, c = nr, nc
print(time)
";

const JAVA: &str = "\
class Main {
    static int[] dx = {0, 1, 0, -1};
    static int walk(int x, int y, int d, String turn) {
        int steps = 0;
        for (int i = 0; i < 4; i++) {
            if (turn.equals(\"D\")) d = (d + 1) % 4;
            if (turn.equals(\"L\")) d = (d + 3) % 4;
            int next = x + dx[d];
            if (next > y) {
                steps++;
                break;
            }
            x = next;
        }
        return steps;
    }
}
";

#[test]
fn slips_in_python_are_undone() {
    let slips = [
        ("nc < 0", "nc <= 0", 8),
        ("nr < 0 or nc < 0 or board[nr][nc] == 2", "nr < 0 or nc < 0", 8),
        ("r + dr[d], c + dc[d]", "r - dr[d], c - dc[d]", 7),
        ("board[nr][nc] = 2", "board[r][c] = 2", 12),
        ("board[nr][nc] == 2", "board[nc][nr] == 2", 8),
        ("'L'", "'R'", 10),
        ("(d + 3) % 4", "d + 3 % 4", 11),
        ("[[0] * n for _ in range(n)]", "[[0] * n] * n", 2),
        ("    time += 1\n", "", 6),
        ("    r, c = nr, nc\n", "", 13),
        ("    board[nr][nc] = 2", "        board[nr][nc] = 2", 12),
        ("break", "continue", 9),
    ];
    assert_undone(PYTHON, Grammar::Python, &slips);
}

#[test]
fn slips_in_java_are_undone() {
    let slips = [
        ("{0, 1, 0, -1}", "{0, -1, 0, 1}", 2),
        ("int i = 0; i < 4", "int i = 1; i <= 4", 5),
        ("turn.equals(\"D\")", "turn == \"D\"", 6),
        ("(d + 3)", "(d - 1)", 7),
        ("            if (turn.equals(\"L\")) d = (d + 3) % 4;\n", "", 7),
        ("                break;\n", "", 11),
        ("            x = next;\n", "", 13),
        ("return steps;", "return steps + 1;", 15),
    ];
    assert_undone(JAVA, Grammar::Java, &slips);
}

/// Each pair is a right program's text, and what a learner wrote there. A change must give `right` back.
#[track_caller]
fn assert_mended(right: &str, grammar: Grammar, slips: &[(&str, &str)]) {
    let squeezed = |text: &str| text.split_whitespace().collect::<String>();
    let whole = squeezed(right);
    let is_missed = |&&(meant, written): &&(&str, &str)| {
        assert!(right.contains(meant), "{meant}");
        let changes = changed(&right.replacen(meant, written, 1), grammar);
        changes
            .iter()
            .all(|(text, ..)| text.len().abs_diff(right.len()) > 20 || squeezed(text) != whole)
    };
    assert_eq!(slips.iter().filter(is_missed).collect::<Vec<_>>(), [&("", ""); 0]);
}

#[test]
fn slips_with_pythons_lists_and_fields_are_undone() {
    let right = "\
class Walker:
    def walk(self, stops, paths):
        self.way, self.steps = 'N', 0
        path = []
        for i in range(len(stops) - 1):
            path += leg(stops[i], stops[i + 1])
            self.steps += 1
        path.append(stops[-1])
        if self.way in 'E' or self.way in 'N' or self.steps > max(map(len, paths)):
            return len([cell for cell in path if cell is not None])
";
    let slips = [
        ("path += ", "path = "),
        ("            self.steps += 1\n", ""),
        ("        path.append(stops[-1])\n", ""),
        ("max(map(len, paths))", "len(paths[0])"),
        (" if cell is not None", ""),
        ("'N', 0", "'E', 0"),
    ];
    assert_mended(right, Grammar::Python, &slips);
}

#[test]
fn slips_with_javascripts_objects_are_undone() {
    let right = "\
function play(body, rows, counts, n) {
  let total = 0, time = 0;
  const orders = rows.map(([at, side]) => ({ at: Number(at), side }));
  const head = { ...body[0] };
  visit(time, head.y, head.x);
  while (head.y < 1 || head.y > n) visit(++time, head.y, head.x);
  counts.set(time, (counts.get(time) ?? 0) + 1);
  total += counts.size;
  body = body.filter(Boolean);
}
";
    let slips = [
        ("at: Number(at)", "at"),
        ("{ ...body[0] }", "body[0]"),
        ("  visit(time, head.y, head.x);\n", ""),
        ("head.y < 1 || head.y > n", "head.y < 0 || head.y >= n"),
        ("(counts.get(time) ?? 0) + 1", "1"),
        ("total += counts.size;", "if (counts.size > 0) total++;"),
        ("body = body.filter", "body.filter"),
    ];
    assert_mended(right, Grammar::JavaScript, &slips);
}

#[test]
fn slips_in_a_cpp_class_are_undone() {
    let right = "\
struct Robot {
    int y = 0, x = 1;
    void rest() { y = x; }
    void walk(int h, int w, int sign) {
        vector<vector<int>> g(h, vector<int>(w));
        for (auto &row : g)
            for (int& v : row) cin >> v;
        y += sign * mv.first;
        x += sign * mv.second;
        for (int i = h - 1; i > 0; i--) g[i] = g[i - 1];
        if (y < h) y++;
        else x++;
        rest();
    }
};
";
    let slips = [
        ("y = 0, x = 1", "y = 1, x = 0"),
        ("y = x;", "y = y;"),
        ("vector<int>(w)", "vector<int>(h)"),
        ("auto &row", "auto row"),
        ("x += sign * ", "x += "),
        ("i = h - 1; i > 0; i--", "i = 1; i < h; i++"),
        ("        else x++;\n", ""),
        ("        rest();\n", ""),
        ("i--) g", "i--); g"),
    ];
    assert_mended(right, Grammar::Cpp, &slips);
}

#[test]
fn in_c_no_function_is_called_before_it_is_declared() {
    let code = "int n;\nvoid first(void) { n = 1; }\nvoid second(void) { n = 2; }\nint main(void) { first(); second(); }\n";
    for (text, ..) in changed(code, Grammar::C) {
        assert!(
            text.find("second();").is_none_or(|call| Some(call) > text.find("void second")),
            "{text}"
        );
    }
}

#[test]
fn no_long_string_is_changed() {
    let code = "const text = require('fs').readFileSync('/dev/stdin', 'utf8');\nconsole.log(text.length - 1);\n";
    let changes = changed(code, Grammar::JavaScript);
    assert!(changes.len() > 5);
    for (text, ..) in changes {
        let strings = text.split('\'').skip(1).step_by(2);
        assert!(
            strings.filter(|string| string.len() > 2).all(|string| code.contains(string)),
            "{text}"
        );
    }
}

#[test]
fn a_name_is_that_of_the_innermost_variable() {
    let code =
        "int n; bool seen[9][9];\nint main() { int x = n; { long n = 1; x += n; } return x; }";
    let tree = Tree::parse(code, Grammar::Cpp).unwrap();
    let scopes = Scopes::of(&tree);
    let told: Vec<_> = scopes
        .variables
        .iter()
        .map(|known| (known.text(), known.sort.clone(), known.reads(), known.writes()))
        .collect();
    let seen = ("seen", Sort::Other("bool[][]".into()), 0, 0);
    assert_eq!(
        told,
        [("n", Sort::Scalar, 1, 0), seen, ("x", Sort::Scalar, 1, 1), ("n", Sort::Scalar, 1, 0)]
    );
}

#[test]
fn probes_go_into_bodies_with_and_without_braces() {
    let fuelled = |code, grammar| probes::fuelled(code, grammar).unwrap();
    assert_eq!(
        fuelled("while (a) for (;;) b();", Grammar::JavaScript),
        "while (a) {gridtick_step(0);for (;;) {gridtick_step(0);b();}}"
    );
    assert_eq!(
        fuelled("while a:\n  if b: c()\n", Grammar::Python),
        "while a:\n  gridtick_step(0)\n  if b: c()\n"
    );
    assert_eq!(fuelled("for a in b: c()\n", Grammar::Python), "for a in b: gridtick_step(0);c()\n");
}

#[test]
fn a_schema_of_every_change_parses_and_knows_whose_each_line_is() {
    let tree = Tree::parse(JAVA, Grammar::Java).unwrap();
    let scopes = Scopes::of(&tree);
    let changes = operators::propose(&tree, &scopes, &[]);
    let parses = |change: &&super::change::Change| {
        change
            .applied(JAVA)
            .is_some_and(|text| !Tree::parse(&text, Grammar::Java).unwrap().has_errors)
    };
    let branches: Vec<_> = changes
        .iter()
        .filter(parses)
        .filter_map(|change| schema::branches(change, &tree, &scopes))
        .collect();
    assert!(branches.len() > changes.len() * 8 / 10);
    let schema = schema::Schema::new(&tree, (1..).zip(branches.iter().map(Vec::as_slice)));
    assert!(!Tree::parse(&schema.code, Grammar::Java).unwrap().has_errors);
    for (line, text) in (1..).zip(schema.code.lines()) {
        if let Some((_, rest)) = text.split_once("Gridtick.change==") {
            assert_eq!(schema.owner(line), rest.split([')', '?']).next().unwrap().parse().ok());
        }
    }
    assert_eq!(schema.owner(1), None);
}
