import { describeSuite } from '../../index.js';

await describeSuite('config');
