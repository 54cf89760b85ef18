import { beforeEach, describe, expect, test, vi } from "vitest";
import { edit, errorCodes, lacks, repository, snapshot } from "../support/ops";
import { project } from "../support/project";

const csproj = (items = "") =>
  `<Project Sdk="Microsoft.NET.Sdk">\n<PropertyGroup><TargetFramework>net10.0</TargetFramework></PropertyGroup>\n<ItemGroup>${items}</ItemGroup>\n</Project>\n`;

describe.skipIf(lacks("dotnet"))("C#", () => {
  let home: string;
  beforeEach(() => {
    home ??= project({});
    vi.stubEnv("DOTNET_CLI_HOME", home);
  });
  const shop = () =>
    repository({
      "Core/Core.csproj": csproj(),
      "Core/Cart.cs":
        "namespace Core;\npublic record Cart(int[] Items) {\n  public int Size() => Items.Length;\n#if LEGACY\n  int old = 1;\n#endif\n}\n",
      "App/App.csproj": csproj('<ProjectReference Include="..\\Core\\Core.csproj" />'),
      "App/Page.cs": "class Page {\n  int Count => new Core.Cart([1]).Size();\n}\n",
    });

  test("today's syntax is accepted, and the build leaves nothing behind", async () => {
    const dir = shop();
    const before = snapshot(dir);
    expect(await edit(dir, "Core/Cart.cs", "Items.Length", "Items is [_, ..] ? 1 : 0")).toMatchObject({
      code: 0,
      verdict: { level: "types" },
    });
    expect(snapshot(dir)).toEqual(before);
  });

  test("a project that refers to the changed one is checked", async () => {
    expect(errorCodes(await edit(shop(), "Core/Cart.cs", "Size()", "Size(int unit)"))).toEqual([
      "App/Page.cs:2 CS7036",
    ]);
  });

  test("a project file is gated too", async () => {
    const change = await edit(
      shop(),
      "App/App.csproj",
      '<ProjectReference Include="..\\Core\\Core.csproj" />',
      "",
    );
    expect(errorCodes(change)).toEqual(["App/Page.cs:2 CS0246"]);
  });

  test.each([
    [
      "a package that is not restored",
      "Core/Core.csproj",
      "<ItemGroup>",
      '<ItemGroup><PackageReference Include="Absent" Version="1.0.0" />',
      /dotnet restore/,
    ],
    ["a line under an #if that is off", "Core/Cart.cs", "old = 1", "old = 2", /Cart\.cs:5 is under an #if/],
  ])("%s cannot be told", async (_, path, from, to, cause) => {
    expect(await edit(shop(), path, from, to)).toMatchObject({
      code: 4,
      stderr: expect.stringMatching(cause),
    });
  });

  test("a file of no project gets a syntax check", async () => {
    const dir = repository({ "A.cs": "class A { Unknown a = new(); }\n" });
    expect(await edit(dir, "A.cs", "new()", "null")).toMatchObject({ code: 0, verdict: { level: "syntax" } });
    expect(errorCodes(await edit(dir, "A.cs", "new();", "new()"))).toEqual(["A.cs:1 CS1002"]);
  });
});
