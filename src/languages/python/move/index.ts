import type { Mover } from "../../../refactor/moving";
import { moveFiles } from "./move-file";
import { moveSymbol } from "./move-symbol";

export const mover: Mover = { moveSymbol, moveFiles };
