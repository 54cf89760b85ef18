// What a root-relative path says about a file.
import { posix } from "node:path";

export const SOURCE: RegExp = /\.pyi?$/;
export const isSource = (path: string): boolean => SOURCE.test(path);
export const isPackageInit = (path: string): boolean => /(^|\/)__init__\.pyi?$/.test(path);

export const isTestFile = (path: string): boolean => /(^|\/)test_[^/]*$|_test\.py$/.test(path);

/** `a/b` for a/b.py, a/b.pyi and a/b/__init__.py. */
export function modulePath(path: string): string {
  return isPackageInit(path) ? posix.dirname(path) : path.replace(/\.pyi?$/, "");
}
