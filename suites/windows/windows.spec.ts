import { describeSuite } from '../../index.js';

await describeSuite('windows');
