// A program. It clears away the scratch folder that it is given, whose owner has died.
import { Scratch } from './scratch.js';

new Scratch(process.argv[2] ?? '').adoptAndDestroy();
