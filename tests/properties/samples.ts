// A small file in each language. `§` marks where its author is free to write any text.
const typescript = `/** § */

import { a } from "§";
export interface Entry<T> { id: T }
@sealed
export abstract class Cart extends Base {
  #n = 0;
  get size(): number { return this.#n; }
  async add(item: Item, ...more: Item[]) {
    const step = () => \`\${item}\`;
  }
}
export const rate = /[{]/, twice = (x) => x * 2;
namespace N { export enum E { A } }
it("§", () => {});
`;
const jsx = `// §

const a = require("§");
export default function Page({ items = [] }) {
  useEffect(() => { load(); }, []);
  return <ul>{items.map((i) => <li key={i}>it's</li>)}</ul>;
}
class A { static b() {} "§"() {} }
module.exports = { c() {}, d: function* () {} };
A.prototype.e = function () {};
`;

export const SAMPLES = {
  typescript,
  tsx: jsx,
  javascript: jsx,
  jsx,
  python: `"""§
§"""
from . import a
__all__ = ["Cart"]
RATE: float = 0.2
@dataclass
class Cart(Base):
    n: int = 0
    async def add(self, item, *more, key="x") -> None:
        def step(): return f"{item!r}"
        with open(a) as f:
            pass
if a:
    def _b(): ...
`,
  go: `// Package shop §
package shop

import x "§"

const ( A = iota; b )
type Cart[T any] struct {
\tItems []T \`json:"items"\`
}
type Pricer interface{ Price(string) int }
func (c *Cart[T]) Add(item T, more ...T) error {
\tgo func() { run() }()
\tdefer c.Close()
}
`,
  c: `/* § */

#include "§"
#define MAX(a, b) \\
  ((a) > (b))
typedef struct cart { int n; } cart_t;
enum kind { A, B };
#ifdef X
static int add(int a) {
#else
API int add(int a, void (*f)(int)) {
#endif
  return '}';
}
`,
  cpp: `// §

#include <vector>
namespace shop::a {
template <typename T, int N = 2>
class API Cart final : public Base<T> {
 public:
  Cart() : n_{0} {}
  bool operator<(const Cart&) const;
 private:
  int n_;
};
auto Cart::add(int a) -> int { return R"(})"[0]; }
}
extern "C" { void f(); }
`,
  csharp: `// §

using System;
namespace Shop;
#if A
[Serializable]
#endif
public partial class Cart<T> : Base where T : new() {
  public int Size { get; set; } = 1;
  public event Action Changed;
  async Task Add(T item) { void Step() {} var s = $"{item}"; }
}
public record Line(int N);
enum Kind { A }
`,
  zig: `//! §
const std = @import("§");
pub const Cart = struct {
    n: u8 = 0,
    pub fn add(self: *Cart, comptime T: type) !void {}
};
const Kind = enum { a, b };
fn List(comptime T: type) type {
    return struct { fn len() T {} };
}
test "§" {}
`,
  rust: `//! §
use std::{fmt, io};
#[derive(Debug)]
pub struct Cart<'a, T> { n: &'a T }
pub(crate) enum Kind { A(u8) }
impl<T: Clone> Add for Cart<'_, T> where T: Copy {
    fn add(self, o: T) -> T { fn step() {} r#"}"# }
}
pub trait Price { const N: u8; fn of(&self); }
macro_rules! m { ($a:expr) => {}; }
mod tests { static A: u8 = 1; }
`,
  ruby: `# §

require "§"
module Shop
  class Cart < Base
    RATE = 2
    attr_reader :a, :b
    def self.make(n = 1, *r, &b) = new
    private
    def add(item)
      <<~A
        #{item} end
      A
    end
  end
end
describe "§" do
end
`,
  php: `<?php
/** § */

namespace Shop;
use A\\{B, C};
const KEY = 1;
#[Entity]
final class Cart extends Base {
    public const N = 1;
    public function __construct(private int $n = 0) {}
    private static function add(?Item ...$i): void { echo "{$i}"; }
}
function f() {} ?>
<p></p>
`,
  elixir: `# §
defmodule Shop.Cart do
  @moduledoc "§"
  defstruct items: []

  def add(cart, item) when is_map(item) do
    %{cart | items: [item | cart.items]}
  end

  defp total(items), do: Enum.sum(items)
end
`,
  dart: `// §

import '§';
const rate = 2, _cap = 3;
@immutable
class Cart<T> extends Base {
  final int n;
  Cart.empty() : n = 0;
  int get size => n;
  void add(T item, {int times = 1}) { print('}'); }
}
extension on int { int twice() => this * 2; }
void main() { test('§', () {}); }
`,
  terraform: `# §

module "shop" { source = "./shop" }
resource "bucket" "carts" {
  policy = <<EOT
}
EOT
  rule { days = 1 }
}
locals {
  rate = "§"
}
`,
  sql: `-- §
CREATE TABLE carts (id int, note text DEFAULT ';');
CREATE FUNCTION total(cart int) RETURNS int AS $$ BEGIN RETURN 1; END; $$ LANGUAGE plpgsql;
INSERT INTO carts VALUES (1, '§');
`,
  svelte: `<script lang="ts">
import a from "§";
let { size } = $props();
function open() {}
</script>
{#snippet row(item)}<p>{item}</p>{/snippet}
<style lang="§">a { b: c }</style>
`,
  astro: `---
import a from "§";
export function getStaticPaths() {}
---
<p>{a}</p>
<style lang="§">a { b: c }</style>
`,
  lua: `-- §

local a = require("§")
local M = { b = function() end }
local function step(x, ...) return [[end]] end
function M.add(item)
  if item then return end
end
function M:size() end
M.c = function() end
describe("§", function() end)
return M
`,
  perl: `# §

package Shop::Cart 1.0;
use strict;
use constant { A => 1 };
our $RATE = 2;
has size => (is => 'ro');
sub add {
  my ($self, $item) = @_;
  s{a}{b}g; print <<"A";
}
A
}
=head1 NAME

=cut
package B { sub _c($d) { qw(}) } }
__END__
`,
  bash: `#!/bin/bash
# §

source "§"
readonly RATE=2
export A=(1 2)
add() {
  case "$1" in a) echo "\${1:-$(b)}" ;; esac
  cat <<A
}
A
}
if a; then function _b { :; }; fi
`,
  vue: `<template>
  <p v-if="a > b">{{ a }}</p>
</template>
<script setup lang="ts">
import a from "§";
const p = defineProps<P>();
function open() {}
</script>
<script>
export default { methods: { close() {} } };
</script>
<style lang="§">a { b: c }</style>
`,
  html: `<!doctype html>
<html><head><title>§</title><script>a("</p>")</script></head>
<body>
<main id="§" class="a b">
  <h1>§</h1><!-- <p> -->
  <form action=/a><input name=q></form>
  <ul><li>a<li>b</ul>
</main>
</body></html>
`,
  markdown: `---
title: a
---
# §

text
## B ##
\`\`\`sh
# no
\`\`\`
§
===
<!--
# no
-->
### C
`,
  json: `{
  // a
  "§": { "b": [1, { "name": "§" }], "c": null },
  "d\\u0041": [
    { "id": 1 },
    []
  ]
}
{"e": 1}
`,
  yaml: `# a
"§": &x
  - name: §
    run: |
      a: b
  - [1, {c: d}]
? e
: f
g:
  <<: *x
---
kind: H
`,
  java: `// §

package shop;
import java.util.*;
@Entity
public sealed class Cart<T> extends Base {
  static final int A = 1, B = 2;
  Cart() {}
  @Override public <U> void add(T item, U... more) throws E { String s = "}"; }
  enum Kind { A { void b() {} } }
}
record Line(int n) {}
@interface Mark { int n(); }
`,
  kotlin: `// §

package shop
import a.b
const val RATE = 2
data class Cart<T>(val n: Int = 0) : Base() {
  val size get() = n
  suspend fun add(item: T) { println("\${item}") }
  companion object { fun make() = 1 }
}
private fun String.\`§\`() {}
typealias A = Int
`,
  scala: `// §

package shop
import a.{b, c}
case class Cart[T](n: Int) extends Base {
  def add(item: T)(using o: O): Unit = { s"\${item}" }
  private val a, b = 1
}
object Cart:
  given O = ???
  extension (s: S) def \`§\` = 1
end Cart
enum Kind { case A }
`,
  swift: `// §

import Foundation
@MainActor public final class Cart<T>: Base {
  var size: Int { get { 1 } }
  init?(n: Int) {}
  func add(_ item: T) async throws { print("\\(item)") }
}
#if os(iOS)
extension Cart: P where T: Q { subscript(i: Int) -> T { a } }
#endif
enum Kind { case a }
protocol P { func f() }
`,
  solidity: `// §

pragma solidity ^0.8.0;
import "§";
contract Cart is Base {
  uint public n = 1;
  event Added(uint n);
  struct Line { uint n; }
  modifier only() { _; }
  constructor() {}
  function add(uint a) external only returns (uint) { return a; }
  receive() external payable {}
}
`,
};
