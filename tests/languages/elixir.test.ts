import { expect, test } from "vitest";
import { deleteSymbol } from "../../src/ops/delete-symbol";
import { changed } from "../ops/planning";
import { outlineJson, signaturesOf, sketchOf, testSavedForms } from "../support/outlines";

const file = "cart.ex";
const source = `defmodule Shop.Cart do
  @moduledoc "Größe 📦"
  alias Shop.{Item, Price}
  @key "s3cr3t"
  @type t :: list
  @callback total(t) :: integer
  defstruct [:items]

  @doc "Adds."
  @spec add(t, integer) :: t
  def add(cart, 0), do: cart
  def add(cart, count) when count > 0 do
    cart
  end

  def add(cart), do: add(cart, 1)

  if Mix.env() == :test do
    defp hide(mode \\\\ "s3cr3t"), do: mode
  end

  describe "adding" do
    test "keeps the cart" do
    end
  end
end
`;

test("declarations, with a function's clauses as one", async () => {
  expect(await sketchOf(file, source)).toMatchInlineSnapshot(`
    [
      "+class Shop.Cart 1-26",
      "  -constant key 4-4",
      "  +type t 5-5",
      "  +function total 6-6",
      "  +type defstruct 7-7",
      "  +function add 9-14",
      "  +function add 16-16",
      "  -function hide 19-19",
      "  +suite adding 22-25",
      "    +test keeps the cart 23-24",
    ]
  `);
});

test("signatures hold no values", async () => {
  expect(await signaturesOf(file, source)).toMatchInlineSnapshot(`
    [
      "defmodule Shop.Cart",
      "@key",
      "@type t",
      "@callback total(t) :: integer",
      "defstruct",
      "def add(cart, count) when count > 0",
      "def add(cart)",
      "defp hide(mode \\\\ …)",
      "describe "adding"",
      "test "keeps the cart"",
    ]
  `);
});

test("each alias of a list is an import", async () => {
  expect((await outlineJson(file, source)).imports).toEqual(["Shop.Item", "Shop.Price"]);
});

test("deleting a function takes its doc, its spec and all its clauses", async () => {
  const rest = await changed(deleteSymbol, file, source, { symbol: "add@11" });
  expect(rest).toBe(source.replace(/ {2}@doc.*?end\n\n/s, ""));
});

testSavedForms(file, source);
