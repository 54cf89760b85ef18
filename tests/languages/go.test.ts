import { expect, test } from "vitest";
import { outlineJson, outlineText, signaturesOf, sketchOf } from "../support/outlines";

const source = `// Copyright 2020 The Authors.

//go:build linux

// Package shop sells.
package shop

import (
	"fmt"
	x "os"
)

const Key = "s3cr3t"
var (
	a, B int
	_ = 1
)
type Cart[T any] struct {
	Items []T \`json:"items"\`
}
type Pricer interface {
	Price(string) int
}
type id = int
func (c *Cart[T]) Add(item T, more ...T) error {
	go run()
	defer func() {}()
	defer c.Close()
	step := func() {}
	select {
	case <-a:
	case <-b:
	default:
	}
	switch {
	case a:
	}
}
func (o Other) hidden() {}
func Éclair() {}
`;

test("declarations and landmarks", async () => {
  expect(await sketchOf("a.go", source)).toEqual([
    "+constant Key 13-13",
    "-variable a 15-15",
    "+variable B 15-15",
    "+struct Cart 18-20",
    "+interface Pricer 21-23",
    "  +method Price 22-22",
    "-type id 24-24",
    "+method Add 25-38",
    "  -block goroutine 26-26",
    "  -block defer 27-27",
    "  -function step 29-29",
    "  -block select 30-34",
    "-method hidden 39-39",
    "+function Éclair 40-40",
  ]);
});

test("signatures hold no values", async () => {
  expect((await signaturesOf("a.go", source)).slice(0, 4)).toEqual([
    "const Key",
    "var a int",
    "var B int",
    "type Cart[T any] struct",
  ]);
});

test("the doc is the package's, not the licence or a build tag", async () => {
  expect(await outlineJson("a.go", source)).toMatchObject({
    doc: "Package shop sells.",
    imports: ["fmt", "os"],
  });
});

test("methods stand under their type", async () => {
  const text = await outlineText("a.go", source, "--budget", "0");
  expect(text).toContain(
    "- `type Cart[T any] struct` (L18–20)\n  - `func (c *Cart[T]) Add(item T, more ...T) error` (L25–38)",
  );
  expect(text).toContain("- methods of Other\n  - `func (o Other) hidden()` (L39)");
});

test.each([
  ["a BOM", `\ufeff${source}`],
  ["CRLF", source.replaceAll("\n", "\r\n")],
  ["no final newline", source.trimEnd()],
])("%s changes nothing", async (_name, saved) => {
  expect(await outlineText("a.go", saved)).toBe(await outlineText("a.go", source));
});
