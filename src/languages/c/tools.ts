import type { Tool } from "../../checking/compiler";

export const C_COMPILER: Tool = { programs: ["cc", "gcc", "clang"], howToInstall: "install GCC or Clang" };

export const CPP_COMPILER: Tool = { ...C_COMPILER, programs: ["c++", "g++", "clang++"] };

export const C_SOURCES: RegExp = /[^/]\.([ch]|cc|hh|[ch]pp|[ch]xx|[ch]\+\+|inl|[it]pp|tcc|cppm|ixx)$/i;

/** Tells a C++ header from a C header. */
export const LOOKS_LIKE_CPP: RegExp =
  /^[ \t]*((inline )?namespace( [\w:]+)?\s*\{|namespace \w+ [A-Z_]|template ?<|class( \w+)+\s*[:{;]|(public|protected|private):|using (namespace |\w+ =|\w*::)|enum class |virtual \w|(static |inline )*constexpr |#include <[a-z_]+>|(const )?std::)/m;
export const CPP_EXTENSIONS: string[] = "cpp cc cxx c++ hpp hh hxx h++ ipp tpp tcc inl cppm ixx".split(" ");
