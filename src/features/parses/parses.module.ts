import { Module } from '@nestjs/common';
import { RetentionModule } from '../retention/retention.module.js';
import { ParseFieldsResolver } from './parse-fields.resolver.js';
import { PARSE_HANDLERS } from './parse.handlers.js';
import { ParseResolver } from './parse.resolver.js';
import { ParserCalls } from './parser-calls.js';
import { Parses } from './parses.js';
import { SealedBlobs } from './sealed-blobs.js';
import { SourceReading } from './source-reading.js';

@Module({
  imports: [RetentionModule],
  providers: [SealedBlobs, ParserCalls, SourceReading, Parses, ParseResolver, ParseFieldsResolver, ...PARSE_HANDLERS],
})
export class ParsesModule {}
