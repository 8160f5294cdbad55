#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <utility>

#include "sheaf/Engine.h"

namespace sheaf::engine_parts {

/** A recorded NPC, of whichever project. */
class Subject {
public:
    virtual ~Subject() = default;
    virtual std::int64_t ChartsKey() = 0;
    virtual void PutCharts(Bytes& frames) = 0;
    virtual void PutName(Bytes& frames) = 0;
    virtual void PutNews(Bytes& frames, bool isLast) = 0;
    virtual void ForgetWhatWasSent() = 0;
    virtual void PutPast(Bytes& frames) = 0;
    virtual void PutIdle(Bytes& content) = 0;
    virtual void Obey(int order, Bytes& content) = 0;
    virtual void SetParameter(std::string_view name, std::string_view text) = 0;

    Recording recording;
    bool isIntroduced = false;
    /** Its record began before the connection did. */
    bool hasPast = false;
};

/** Knows every recorded NPC, and gathers what Sheaf is to be told of them. */
class BlackBox {
public:
    /** It is never destroyed, since a global assembly would outlive it. */
    static BlackBox& Get() {
        static BlackBox& box = *new BlackBox;
        return box;
    }

    int Enlist(Subject& subject) {
        subjects_[++lastId_] = &subject;
        return lastId_;
    }

    void Leave(int id) {
        if (isFollowed && news.Size() < CrowdedBytes) {
            Tell(id, *subjects_.at(id), true);
        }
        if (isFollowed) {
            news.AddFrame(7 /* Gone */, id, Bytes(), 0);
        }
        subjects_.erase(id);
    }

    /** A new connection is told all that the NPCs remember. */
    void Follow(std::string_view token) {
        isFollowed = true;
        news.Cut(0);
        Greet(news, token);
        toldCharts_.clear();
        for (const auto& [id, subject] : subjects_) {
            subject->ForgetWhatWasSent();
            subject->isIntroduced = false;
            subject->hasPast = true;
        }
    }

    void Gather(bool isLast) {
        for (const auto& [id, subject] : subjects_) {
            if (subject->isIntroduced || isLast || news.Size() < CrowdedBytes) {
                Tell(id, *subject, isLast);
            }
        }
        if (pickedId != 0) {
            news.AddFrame(10 /* Picked */, std::exchange(pickedId, 0), Bytes(), 0);
        }
    }

    void Report(Bytes& frames) {
        Greet(frames, "");
        std::set<std::int64_t> keys;
        for (const auto& [id, subject] : subjects_) {
            if (keys.insert(subject->ChartsKey()).second) {
                subject->PutCharts(frames);
            }
            subject->PutName(frames);
            subject->PutPast(frames);
        }
    }

    void Obey(int order, std::int64_t about, Bytes& content) {
        const auto found = subjects_.find(static_cast<int>(about));
        const std::string_view text(content.From(0), static_cast<std::size_t>(content.Size()));
        const std::size_t end = text.find('\n');
        if (order == 67 /* TellIdle */) {
            TellIdle();
        } else if (found != subjects_.end() && order != 71 /* Parameter */) {
            found->second->Obey(order, content);
        } else if (found != subjects_.end() && end != text.npos) {
            found->second->SetParameter(text.substr(0, end), text.substr(end + 1));
        }
    }

    bool isOn = false;
    bool isFollowed = false;
    int pickedId = 0;
    /** The frames for Sheaf. */
    Bytes news;
    /** Each assembly's `Update` calls it. */
    void (*poll)() = nullptr;

private:
    /** With so much waiting, whatever can wait does. */
    static constexpr int CrowdedBytes = 1 << 20;

    static void Greet(Bytes& frames, std::string_view token) {
        frames.AddAll("SHEAF", 5);
        frames.Add(1 /* the version */);
        Bytes content;
        content.AddText(token);
        frames.AddFrame(1 /* Token */, 0, content, 0);
    }

    void Tell(int id, Subject& subject, bool isLast) {
        if (!subject.isIntroduced && toldCharts_.insert(subject.ChartsKey()).second) {
            subject.PutCharts(news);
        }
        if (!std::exchange(subject.isIntroduced, true)) {
            subject.PutName(news);
        }
        subject.PutNews(news, isLast || subject.hasPast);
        if (std::exchange(subject.hasPast, false)) {
            news.AddFrame(8 /* CaughtUp */, id, Bytes(), 0);
        }
    }

    void TellIdle() {
        Gather(false);
        Bytes content;
        for (const auto& [id, subject] : subjects_) {
            subject->PutIdle(content);
        }
        news.AddFrame(9 /* Idle */, 0, content, 0);
    }

    std::map<int, Subject*> subjects_;
    std::set<std::int64_t> toldCharts_;
    int lastId_ = 0;
};

/** An assembly's NPC is recorded for as long as this lasts. */
template <typename Assembly>
class SubjectOf final : public Subject {
public:
    SubjectOf(Assembly& assembly, const std::string& name) : ai_(assembly), name_(name) {
        ai_.npc.SetRecording(&recording);
        ai_.npc.BeginRecord(BlackBox::Get().Enlist(*this), 0);
    }

    SubjectOf(const SubjectOf&) = delete;
    SubjectOf& operator=(const SubjectOf&) = delete;

    ~SubjectOf() override { BlackBox::Get().Leave(recording.tape.id); }

    std::int64_t ChartsKey() override { return ai_.npc.ChartsKey(); }
    void PutCharts(Bytes& frames) override { ai_.npc.PutCharts(frames); }
    void PutName(Bytes& frames) override { ai_.npc.PutName(frames, name_, hasPast); }
    void PutNews(Bytes& frames, bool isLast) override { ai_.npc.PutNews(frames, isLast); }
    void ForgetWhatWasSent() override { ai_.npc.ForgetWhatWasSent(); }
    void PutPast(Bytes& frames) override { ai_.npc.PutPast(frames); }
    void PutIdle(Bytes& content) override { ai_.npc.PutIdle(content); }
    void Obey(int order, Bytes& content) override { ai_.npc.Obey(order, content); }
    void SetParameter(std::string_view name, std::string_view text) override { ai_.SetParameter(name, text); }

private:
    Assembly& ai_;
    const std::string& name_;
};

}  // namespace sheaf::engine_parts
