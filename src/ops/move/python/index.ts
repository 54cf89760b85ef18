import type { Mover } from "../mover";
import { moveFile } from "./move-file";
import { moveSymbol } from "./move-symbol";

export const mover: Mover = { moveSymbol, moveFile };
