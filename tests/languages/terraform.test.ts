import { expect, test } from "vitest";
import { deleteSymbol } from "../../src/ops/delete-symbol";
import { changed } from "../ops/planning";
import { outlineJson, signaturesOf, sketchOf, testSavedForms } from "../support/outlines";

const file = "main.tf";
const source = `variable "region" {
  default = "s3cr3t"
}

module "vpc" {
  source = "git::https://user:s3cr3t@example.com/vpc.git?ref=v1"
}

# Größe 📦
resource "aws_s3_bucket" "logs" {
  policy = <<EOT
}
EOT
  dynamic "rule" {
    content {}
  }
}

locals {
  account = provider::aws::arn_parse(var.arn).account_id
  token   = "s3cr3t"
}

data "aws_ami" "base" {}
`;

test("declarations", async () => {
  expect(await sketchOf(file, source)).toMatchInlineSnapshot(`
    [
      "+variable var.region 1-3",
      "-struct module.vpc 5-7",
      "-struct aws_s3_bucket.logs 10-17",
      "  -struct rule 14-16",
      "    -struct content 15-15",
      "-constant local.account 20-20",
      "-constant local.token 21-21",
      "-struct data.aws_ami.base 24-24",
    ]
  `);
});

test("signatures hold no values", async () => {
  expect(await signaturesOf(file, source)).toMatchInlineSnapshot(`
    [
      "variable "region"",
      "module "vpc"",
      "resource "aws_s3_bucket" "logs"",
      "dynamic "rule"",
      "content",
      "local.account",
      "local.token",
      "data "aws_ami" "base"",
    ]
  `);
});

test("imports", async () => {
  expect((await outlineJson(file, source)).imports).toEqual(["git::https://example.com/vpc.git"]);
});

test("a block is selected by its address", async () => {
  expect(await changed(deleteSymbol, file, source, { symbol: "aws_s3_bucket.logs" })).toBe(
    source.replace(/# Größe.*?\n\n/s, ""),
  );
});

test("so is a local", async () => {
  expect(await changed(deleteSymbol, file, source, { symbol: "local.token" })).toBe(
    source.replace(/ {2}token.*\n/, ""),
  );
});

testSavedForms(file, source);
