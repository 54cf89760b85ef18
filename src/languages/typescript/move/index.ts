import type { Mover } from "../../../refactor/moving";
import { moveFiles } from "./move-file";
import { moveSymbols } from "./move-symbol";

export const mover: Mover = { moveSymbols, moveFiles };
