import { CreateRecord1798848000000 } from './1798848000000-create-record.js';
import { CreateVault1798876800000 } from './1798876800000-create-vault.js';
import { CreateSeals1798934400000 } from './1798934400000-create-seals.js';
import { NoteStore1798938000000 } from './1798938000000-note-store.js';
import { CreateSearchLanguage1798966800000 } from './1798966800000-create-search-language.js';
import { CreateWebhookDeliveries1798970400000 } from './1798970400000-create-webhook-deliveries.js';
import { CreateSessions1798974000000 } from './1798974000000-create-sessions.js';
import { CreateLiveScreens1798975800000 } from './1798975800000-create-live-screens.js';

/** Oldest first. A migration imports only types from TypeORM, because every command loads this list. */
export const MIGRATIONS = [
  CreateRecord1798848000000,
  CreateVault1798876800000,
  CreateSeals1798934400000,
  NoteStore1798938000000,
  CreateSearchLanguage1798966800000,
  CreateWebhookDeliveries1798970400000,
  CreateSessions1798974000000,
  CreateLiveScreens1798975800000,
] as const;
