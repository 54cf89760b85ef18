import { testLocations } from "./plugin-promises";

testLocations("opencode");
