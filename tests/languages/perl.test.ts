import { expect, test } from "vitest";
import { fileTypeOf } from "../../src/languages/registry";
import { deleteSymbol } from "../../src/ops/delete-symbol";
import { insertSymbol } from "../../src/ops/insert-symbol";
import { replaceSymbol } from "../../src/ops/replace-symbol";
import { changed } from "../ops/planning";
import { outlineJson, signaturesOf, sketch, sketchOf, testSavedForms } from "../support/outlines";

const source = `package Shop::Cart 1.0;
use strict;
use parent -norequire, 'Shop::Base';
use List::Util qw(sum);
use constant LIMIT => 3;
use constant { A => { inner => 1 }, _B => 2 };
our $KEY = <<"END";
sub fake {
END
my (%seen, @all);
has [qw(items total)] => (is => 'ro');

=head1 NAME

Shop::Cart - Größe 📦

sub in_pod {}

=cut

sub new {
    my $class = shift;
    my ($items) = @_;
    my $step = sub { $_[0] };
    for my $item (@$items) {
        work();
        work();
        work();
        work();
        work();
        work();
        work();
        work();
    }
}
sub connect ($host,
             $password = "hunter2") { 1 }
sub max($$);
sub max($$) { }
sub _audit :lvalue { }
sub Other::größe { }
{
    package Inner;
    my $count;
    sub next { }
}
sub last { }
package Block {
    my sub lexical { }
}
class Point { field $x :param; method move($by) { } }
subtest 'is free' => sub { };
__END__
sub after_end { }
`;

test("declarations and landmarks", async () => {
  expect(await sketchOf("a.pm", source)).toEqual([
    "+namespace Shop::Cart 1-1",
    "+constant LIMIT 5-5",
    "+constant A 6-6",
    "-constant _B 6-6",
    "+variable KEY 7-9",
    "-variable seen 10-10",
    "-variable all 10-10",
    "+getter items 11-11",
    "+getter total 11-11",
    "+method new 21-35",
    "  -function step 24-24",
    "  -block for 25-34",
    "+function connect 36-37",
    "+function max 38-39",
    "-function _audit 40-40",
    "+function größe 41-41",
    "+namespace Inner 43-43",
    "+function next 45-45",
    "+function last 47-47",
    "+namespace Block 48-50",
    "  -function lexical 49-49",
    "+class Point 51-51",
    "  +method move 51-51",
    "-test is free 52-52",
  ]);
});

test("signatures hold no values", async () => {
  expect(await signaturesOf("a.pm", source)).toEqual([
    "package Shop::Cart",
    "use constant LIMIT",
    "use constant A",
    "use constant _B",
    "our $KEY",
    "my %seen",
    "my @all",
    "has items",
    "has total",
    "sub new($class, $items, @_)",
    "my $step = sub(@_)",
    "for",
    "sub connect ($host, $password = …)",
    "sub max($$)",
    "sub _audit :lvalue",
    "sub Other::größe",
    "package Inner",
    "sub next",
    "sub last",
    "package Block",
    "my sub lexical",
    "class Point",
    "method move($by)",
    'subtest "is free"',
  ]);
});

test("the doc and the imports", async () => {
  expect(await outlineJson("a.pm", source)).toMatchObject({
    doc: "Shop::Cart - Größe 📦",
    imports: ["Shop::Base", "List::Util"],
    unparsed: [],
  });
});

testSavedForms("a.pm", source);

test.each(['print "a;', "print <<E;", "s{a}{"])("%j, left open, hides no later sub", async (code) => {
  const { symbols, unparsed } = await outlineJson("a.pl", `sub f {\n  ${code}\n}\nsub g { }\n`);
  expect(sketch(symbols)).toContain("+function g 4-4");
  expect(unparsed[0].startLine).toBe(1);
});

test("a syntax error spares its neighbours", async () => {
  const { symbols, unparsed } = await outlineJson(
    "a.pm",
    "sub a {\n}\nsub b {\n    if ($x) {\n}\nsub c {\n}\n",
  );
  expect(sketch(symbols)).toEqual(expect.arrayContaining(["+function a 1-2", "+function c 6-7"]));
  expect(unparsed).not.toEqual([]);
});

test.each([
  ["basic.t", ""],
  ["tool", "#!/usr/bin/perl -w"],
])("%s is known by its name or first line", (path, text) => {
  expect(fileTypeOf(path, () => text)?.name).toBe("perl");
});

test.each([
  "s{\\}} {\n{}}gex; tr/{/(/; y,},),;",
  "my $n = $#{$x} / 2; $n = $#a / 3;",
  'split /[{"]/, $x; $y = $x // 1;',
  "local $\" = '}'; print $', $);",
  "$h{s} = $h{y}; f(q => 1, m => 2); $o->s(1); -s $f;",
  "print <<A, <<~'B';\n}\nA\n  }\n  B",
  'my @w = qw{ # " };',
  "while (<$fh>) { $x = 1 <<2 }",
  "format STDOUT =\n@<< }\n.",
  "map {; $_, 1 } grep { /}/ } @a;a();b();",
  "my $f = sub ($) {1};",
  "if ($a) { }\n# note\nelse { }",
  "my %s = (%y, &q(1)); $x->@*;",
])("the end of a sub is found past %j", async (code) => {
  const { symbols, unparsed } = await outlineJson("a.pl", `sub f {\n${code}\n}\nsub g { }\n`);
  const end = code.split("\n").length + 2;
  expect(symbols.map(({ name, endLine }) => [name, endLine])).toEqual([
    ["f", end],
    ["g", end + 1],
  ]);
  expect(unparsed).toEqual([]);
});

test.each([
  [
    "replace keeps a heredoc as it is",
    replaceSymbol,
    "package A {\n    # Doc.\n    sub f { 1 }\n}\n",
    { symbol: "A::f", body: 'sub f {\n    print <<E;\nx\nE\n    return "a\nb";\n}' },
    'package A {\n    # Doc.\n    sub f {\n        print <<E;\nx\nE\n        return "a\nb";\n    }\n}\n',
  ],
  [
    "insert after",
    insertSymbol,
    "sub f {\n}\n",
    { after: "f", body: "sub g {\n}" },
    "sub f {\n}\n\nsub g {\n}\n",
  ],
  [
    "insert into a package",
    insertSymbol,
    "package A;\n\nsub f {\n}\n\n1;\n",
    { into: "A", body: "sub g {\n}" },
    "package A;\n\nsub f {\n}\n\nsub g {\n}\n\n1;\n",
  ],
  [
    "insert into an empty block",
    insertSymbol,
    "package A {\n}\n",
    { into: "A", body: "sub g { }" },
    "package A {\n    sub g { }\n}\n",
  ],
  [
    "delete takes the doc",
    deleteSymbol,
    "sub f { }\n\n# Doc.\nsub g {\n}\n\n1;\n",
    { symbol: "g" },
    "sub f { }\n\n1;\n",
  ],
  ["delete takes a heredoc", deleteSymbol, "our $A = <<E;\nx\nE\nour $B;\n", { symbol: "A" }, "our $B;\n"],
])("%s", async (_name, op, before, args, after) => {
  expect(await changed(op, "a.pm", before, args)).toBe(after);
});
