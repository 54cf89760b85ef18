import { testReadingAndWriting } from "./plugin-promises";

testReadingAndWriting("opencode");
