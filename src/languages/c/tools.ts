import type { Program } from "../../checking/checker";
import type { Tool } from "../../checking/compiler";

export const C_COMPILER: Tool = { programs: ["cc", "gcc", "clang"], howToInstall: "install GCC or Clang" };

export const CPP_COMPILER: Tool = { ...C_COMPILER, programs: ["c++", "g++", "clang++"] };

export const C_SOURCES: RegExp = /[^/]\.([ch]|cc|hh|[ch]pp|[ch]xx|[ch]\+\+|inl|[it]pp|tcc|cppm|ixx)$/i;

/** Tells a C++ header from a C header. */
export const LOOKS_LIKE_CPP: RegExp =
  /^[ \t]*((inline )?namespace( [\w:]+)?\s*\{|namespace \w+ [A-Z_]|template ?<|class( \w+)+\s*[:{;]|(public|protected|private):|using (namespace |\w+ =|\w*::)|enum class |virtual \w|(static |inline )*constexpr |#include <[a-z_]+>|(const )?std::)/m;
export const CPP_EXTENSIONS: string[] = "cpp cc cxx c++ hpp hh hxx h++ ipp tpp tcc inl cppm ixx".split(" ");

export const HEADER: RegExp = /\.(h|hh|hpp|hxx|h\+\+|inl|[it]pp|tcc)$/i;
/** What CMake and Meson are written in. */
export const BUILD_SCRIPTS: RegExp =
  /(^|\/)(CMakeLists\.txt|meson\.(build|options)|meson_options\.txt)$|\.cmake$/;
/** With the templates of headers. */
export const BUILD_INPUTS: RegExp = new RegExp(`${BUILD_SCRIPTS.source}|\\.(in|cmakein|meson)$`);

export const CLANGD: Program = {
  name: "clangd",
  neededFor: "renames",
  howToInstall: "install clangd, version 14 or later",
};

/** A project that has a compile database needs neither. */
export const BUILD_PROGRAMS: Program[] = [
  { name: "cmake", neededFor: "unconfigured CMake projects", howToInstall: "install CMake" },
  { name: "meson", neededFor: "unconfigured Meson projects", howToInstall: "install Meson" },
];
