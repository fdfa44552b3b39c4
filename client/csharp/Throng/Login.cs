using System;
using static Throng.Native;

namespace Throng
{
    /// <summary>A server's player address. Its calls block, so run them in a task. Any thread may use it.</summary>
    public sealed class Portal : Handle
    {
        /// <summary>Takes a URL such as <c>https://play.example.com</c>, and more certificates to trust, in PEM.</summary>
        public static Portal At(string url, string? roots = null) => Made(throng_portal_new(url, roots, out var portal), portal);

        /// <summary>The realms and how full each is, in JSON.</summary>
        public string Realms() => Text(throng_portal_realms(this, out var json), json);

        /// <summary>What a new character can choose from, in JSON.</summary>
        public string Creation(string language = "") => Text(throng_portal_creation(this, language, out var json), json);

        /// <summary>Logs in with a password, which takes about a second to stretch.</summary>
        public Account LogIn(string name, string password) => Enter(0, name, password);

        /// <summary>Makes an account and logs in.</summary>
        public Account Register(string name, string password) => Enter(1, name, password);

        /// <summary>Logs in with a ticket from the studio's back end.</summary>
        public Account LogInWithTicket(string ticket) => Enter(2, ticket);

        /// <summary>Without a key it makes a guest, whose profile has the key.</summary>
        public Account LogInAsGuest(string? key = null) => Enter(3, key);

        /// <summary>Sets a password with an operator's one-time code, and logs in.</summary>
        public Account ResetPassword(string code, string password) => Enter(4, code, password);

        /// <summary>Takes up the session of an earlier profile.</summary>
        public Account ContinueSession(string session) => Enter(5, session);

        private Account Enter(uint proof, string? who, string? password = null) =>
            Made(throng_portal_enter(this, proof, who, password, out var account), account);

        private protected override void Free(IntPtr native) => throng_portal_free(native);
    }

    /// <summary>An account that has logged in. Its calls block, and any thread may use it.</summary>
    public sealed class Account : Handle
    {
        /// <summary>In JSON: id, name, role, is_guest, and the secrets guest_key and session.</summary>
        public string Profile() => Text(throng_account_profile(this, out var json), json);

        /// <summary>Its characters, in JSON.</summary>
        public string Characters() => Text(throng_account_characters(this, out var json), json);

        /// <summary>The id of its character of that name.</summary>
        public ulong? Find(string name) => Check(throng_account_find(this, name, out var id)) ? id : default(ulong?);

        /// <summary>Makes a character, with choices in JSON such as <c>{"class": "mage"}</c>, and returns its id.</summary>
        public ulong Create(string name, string? choices = null) => Made(throng_account_create(this, name, choices, out var id), id);

        /// <summary>Renames a character.</summary>
        public void Rename(ulong character, string name) => Check(throng_account_rename(this, character, name));

        /// <summary>Deletes a character.</summary>
        public void Delete(ulong character) => Check(throng_account_set_deleted(this, character, true));

        /// <summary>Undoes that, within the time of grace.</summary>
        public void Restore(ulong character) => Check(throng_account_set_deleted(this, character, false));

        /// <summary>Replaces the password.</summary>
        public void ChangePassword(string before, string after) => Check(throng_account_change_password(this, before, after));

        /// <summary>Gives an account without a name one, and a password.</summary>
        public void TakeName(string name, string password) => Check(throng_account_take_name(this, name, password));

        /// <summary>Ends its session and its connection.</summary>
        public void LogOut() => Check(throng_account_log_out(this));

        /// <summary>Selects a character and starts connecting. The client resumes by itself.</summary>
        public Client Play(ulong character, Options options = default) => Made(throng_client_play(this, character, options, out var client), client);

        private protected override void Free(IntPtr native) => throng_account_free(native);
    }
}
