import { expect, test } from "vitest";
import { fileTypeOf } from "../../src/languages/registry";
import { deleteSymbol } from "../../src/ops/delete-symbol";
import { insertSymbol } from "../../src/ops/insert-symbol";
import { replaceSymbol } from "../../src/ops/replace-symbol";
import { changed } from "../ops/planning";
import { outlineJson, signaturesOf, sketch, sketchOf, testSavedForms } from "../support/outlines";

const source = `#!/usr/bin/env ruby
# frozen_string_literal: true

# Größe 📦 of carts.

require "json"
require_relative "money"

module Shop
  KEY = <<~TEXT
    s3cr3t
  TEXT
  Point = Struct.new(:x) do
    def norm = 1
  end
  class Cart < Base
    LIMIT = 3
    attr_reader :items, :total
    attr_writer :owner
    def initialize(items,
                   password: "hunter2", key: %q(k), &block)
    end
    class << self
      def build(*all) = new
      private
      def cache; end
    end
    def audit; end
    private :audit
    private def hide; end
    alias size total
    if RUBY_VERSION > "3"
      def fast?; end
    end
    private
    def self.open; end
    define_method(:made) { 1 }
    public
    def ==(other); end
    def self.raw; end
    private_class_method :raw
  end
end
def main argv
  argv.each do |a|
    a
    a
    a
    a
    a
    a
    a
    a
  end
end
RSpec.describe Shop::Cart do
  context "when empty" do
    it "is free" do
    end
  end
end
task :build do
end
`;

test("declarations and landmarks", async () => {
  expect(await sketchOf("a.rb", source)).toEqual([
    "+namespace Shop 9-43",
    "  +constant KEY 10-12",
    "  +class Point 13-15",
    "    +method norm 14-14",
    "  +class Cart 16-42",
    "    +getter items 18-18",
    "    +getter total 18-18",
    "    +setter owner 19-19",
    "    +constructor initialize 20-22",
    "    +method build 24-24",
    "    -method cache 26-26",
    "    -method audit 28-28",
    "    -method hide 30-30",
    "    +method size 31-31",
    "    +method fast? 33-33",
    "    +method open 36-36",
    "    -method made 37-37",
    "    +method == 39-39",
    "    -method raw 40-40",
    "+function main 44-55",
    "  -block each 45-54",
    "+suite Shop::Cart 56-61",
    "  +suite when empty 57-60",
    "    +test is free 58-59",
    "+block task 62-63",
  ]);
});

test("signatures hold no values", async () => {
  expect(await signaturesOf("a.rb", source)).toEqual([
    "module Shop",
    "KEY",
    "Point = Struct.new(:x)",
    "def norm",
    "class Cart < Base",
    "attr_reader :items",
    "attr_reader :total",
    "attr_writer :owner",
    "def initialize(items, password: …, key: …, &block)",
    "def self.build(*all)",
    "def self.cache",
    "def audit",
    "def hide",
    "alias size total",
    "def fast?",
    "def self.open",
    "define_method :made",
    "def ==(other)",
    "def self.raw",
    "def main argv",
    "each",
    "describe Shop::Cart",
    'context "when empty"',
    'it "is free"',
    "task :build",
  ]);
});

test("the doc and the imports", async () => {
  expect(await outlineJson("a.rb", source)).toMatchObject({
    doc: "Größe 📦 of carts.",
    imports: ["json", "./money"],
    unparsed: [],
  });
});

test.each([
  ["def f(a, (b, c), k:) end", "def f(a, (b, c), k:)"],
  ["def f; end unless old?", "def f"],
  ["$debug = 1", "$debug"],
  ["get '/users' do\nend\ndef f; end", "get '/users'"],
  ["included do\n  alias a b\nend", "included"],
  ["test 'adds' do\nend", "test 'adds'"],
  ["run do\n  if a\n    def f; end\n  end\nend", "run"],
  ["class A < Struct.new(:a); end", "class A < Struct.new(:a)"],
  ['attr_accessor "a"', "attr_accessor :a"],
])("%j is listed", async (code, signature) => {
  expect((await signaturesOf("a.rb", code))[0]).toBe(signature);
});

test("an outdented `private` does not cut a broken file's class in two", async () => {
  const code = "class A\n  def a\n    f(1\n  end\nprivate\n  def b\n  end\nend\n";
  expect((await sketchOf("a.rb", code)).join("\n")).toMatch(/^\+class A 1-8\n.*method b 6-7$/s);
});

testSavedForms("a.rb", source);

test("a syntax error spares its neighbours", async () => {
  const { symbols, unparsed } = await outlineJson(
    "a.rb",
    "class A\n  def a\n  end\n  def b\n    if x\n  end\n  def c\n  end\nend\n",
  );
  expect(sketch(symbols)).toEqual(
    expect.arrayContaining(["+class A 1-9", "  +method a 2-3", "  +method c 7-8"]),
  );
  expect(unparsed).not.toEqual([]);
});

test.each([
  ["Gemfile", ""],
  ["tool", "#!/usr/bin/env ruby"],
])("%s is known by its name or first line", (path, text) => {
  expect(fileTypeOf(path, () => text)?.name).toBe("ruby");
});

test.each([
  [
    "replace keeps a heredoc as it is",
    replaceSymbol,
    "class A\n  # Doc.\n  def f\n    1\n  end\nend\n",
    { symbol: "A.f", body: "def f\n  <<E\nx\nE\nend" },
    "class A\n  # Doc.\n  def f\n    <<E\nx\nE\n  end\nend\n",
  ],
  [
    "insert after a heredoc",
    insertSymbol,
    "A = <<E\nx\nE\n",
    { after: "A", body: "B = 1" },
    "A = <<E\nx\nE\n\nB = 1\n",
  ],
  [
    "insert into a class",
    insertSymbol,
    "class A\n  def f\n  end\nend\n",
    { into: "A", body: "def g\n  1\nend" },
    "class A\n  def f\n  end\n\n  def g\n    1\n  end\nend\n",
  ],
  [
    "insert into an empty class",
    insertSymbol,
    "class A\nend\n",
    { into: "A", body: "def g\nend" },
    "class A\n  def g\n  end\nend\n",
  ],
  [
    "delete takes the doc and the modifier",
    deleteSymbol,
    "class A\n  def f\n  end\n\n  # Doc.\n  private def g\n  end\nend\n",
    { symbol: "g" },
    "class A\n  def f\n  end\nend\n",
  ],
  [
    "delete the first method",
    deleteSymbol,
    "class A\n  def f\n  end\n\n  def g\n  end\nend\n",
    { symbol: "f" },
    "class A\n  def g\n  end\nend\n",
  ],
  [
    "delete takes a heredoc, and leaves a magic comment",
    deleteSymbol,
    "# frozen_string_literal: true\nA = <<E\nx\nE\nB = 1\n",
    { symbol: "A" },
    "# frozen_string_literal: true\nB = 1\n",
  ],
])("%s", async (_name, op, before, args, after) => {
  expect(await changed(op, "a.rb", before, args)).toBe(after);
});
