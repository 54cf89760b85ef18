import type { Editing } from "../../../syntax/outline-rules";

export const CONTINUES_LINE = /^[([`+\-/<*]/;

export const editing: Editing = {
  indent: "  ",
  continuesLine: CONTINUES_LINE,
  separators: {
    object: ",",
    enum_body: ",",
    lexical_declaration: ",",
    variable_declaration: ",",
    interface_body: ";",
    object_type: ";",
    class_body: ";",
  },
  groups: ["lexical_declaration", "variable_declaration", "export_statement", "ambient_declaration"],
  keywords: /^(export|declare|const|let|var|async|function|abstract|class|interface|enum|type)[\s*]+[^\s=:]/,
  directive: /^\/[/*]\s*(@ts-|eslint-|(biome|prettier)-ignore|[#@]__\w+__)/,
  notDoc: /^(#!|\/\/\/\s*<|\/[/*]+\s*(@ts-(no)?check|@jsx|@flow|@file|eslint-disable(?!-)|#(end)?region))/,
};
