//! Mail. [`Mailbox`](super::Mailbox) says how much there is.

use throng_codec::EntityId;

use super::{Asked, DiscardMail, ListMail, Lot, OpenMail, ReturnMail, SendMail, TakeMail};
use crate::Session;

/// A mail that has not been sent yet.
///
/// ```
/// let mail = throng_client::deal::Mail::to("Ada").subject("Ore").attach(7).charge(40);
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct Mail {
    to: String,
    subject: String,
    text: String,
    gold: u64,
    charge: u64,
    lots: Vec<Lot>,
}

impl Mail {
    /// For the character of that name, who need not be playing.
    pub fn to(name: impl Into<String>) -> Self {
        Self { to: name.into(), ..Self::default() }
    }

    /// Sets its subject.
    pub fn subject(self, subject: impl Into<String>) -> Self {
        Self { subject: subject.into(), ..self }
    }

    /// Sets its text.
    pub fn text(self, text: impl Into<String>) -> Self {
        Self { text: text.into(), ..self }
    }

    /// Sets the gold that goes with it.
    pub fn gold(self, gold: u64) -> Self {
        Self { gold, ..self }
    }

    /// Sets its cash on delivery.
    pub fn charge(self, charge: u64) -> Self {
        Self { charge, ..self }
    }

    /// Adds a lot from the bags.
    pub fn attach(mut self, lot: impl Into<Lot>) -> Self {
        self.lots.push(lot.into());
        self
    }
}

impl Session {
    /// Sends a mail, and pays its postage.
    pub fn send_mail(&mut self, mailbox: EntityId, mail: &Mail) -> Asked {
        let Mail { to, subject, text, gold, charge, lots } = mail;
        let request = SendMail::new(to, subject, text, *gold, *charge, lots[..].into());
        self.request(Some(mailbox), &request)
    }

    /// Asks for a [`MailPage`](super::MailPage). `after` is the `next` of the one before, or empty.
    pub fn list_mail(&mut self, after: &[u8]) -> Asked {
        self.request(None, &ListMail::new(after))
    }

    /// Asks for an [`OpenedMail`](super::OpenedMail), and marks it as read.
    pub fn open_mail(&mut self, mail: u64) -> Asked {
        self.request(None, &OpenMail::new(mail))
    }

    /// Takes all that is attached, or nothing. That pays any cash on delivery.
    pub fn take_mail(&mut self, mailbox: EntityId, mail: u64) -> Asked {
        self.request(Some(mailbox), &TakeMail::new(mail, true, None))
    }

    /// The same for some of it: the gold if `gold`, and those items.
    pub fn take_from_mail(
        &mut self,
        mailbox: EntityId,
        mail: u64,
        gold: bool,
        items: &[u64],
    ) -> Asked {
        self.request(Some(mailbox), &TakeMail::new(mail, gold, Some(items.into())))
    }

    /// Sends what is attached back to the player who sent it.
    pub fn return_mail(&mut self, mail: u64) -> Asked {
        self.request(None, &ReturnMail::new(mail))
    }

    /// Deletes a mail that has nothing attached.
    pub fn discard_mail(&mut self, mail: u64) -> Asked {
        self.request(None, &DiscardMail::new(mail))
    }
}
