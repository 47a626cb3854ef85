import { Module } from '@nestjs/common';
import { SessionStore } from './session-store.js';
import { SignInLinkResolver } from './sign-in-link.resolver.js';
import { SignInLinks } from './sign-in-links.js';

@Module({ providers: [SessionStore, SignInLinks, SignInLinkResolver] })
export class SessionsModule {}
